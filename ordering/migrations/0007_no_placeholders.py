from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ordering", "0006_summary_keys")]

    operations = [
        migrations.RemoveField("documentset", "placeholder"),
        migrations.RemoveField("summary", "placeholder"),
        migrations.RemoveField("score", "summary"),
        migrations.RemoveField("systemtext", "summary"),
        migrations.AddConstraint(
            "documentset", models.UniqueConstraint(fields=("collection", "key"), name="one_set_per_key")
        ),
        migrations.AddConstraint(
            "summary", models.UniqueConstraint(fields=("document_set", "key"), name="one_summary_per_key")
        ),
        migrations.AddConstraint(
            "score",
            models.UniqueConstraint(
                fields=("document_set", "summary_key", "system", "metric", "question"),
                name="one_score_per_name",
            ),
        ),
        migrations.AddConstraint(
            "systemtext",
            models.UniqueConstraint(
                fields=("document_set", "summary_key", "system"), name="one_text_per_name"
            ),
        ),
    ]
