"""Make room for texts and scores to name their summary by its key. `grading` then moves the rows."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ordering", "0005_first_key")]

    operations = [
        migrations.RemoveConstraint("documentset", "one_set_per_key"),
        migrations.RemoveConstraint("summary", "one_summary_per_key"),
        migrations.RemoveConstraint("score", "one_score_per_summary"),
        migrations.RemoveConstraint("score", "one_score_per_set"),
        migrations.RemoveConstraint("systemtext", "one_text_per_summary"),
        migrations.RemoveConstraint("systemtext", "one_text_per_set"),
        migrations.AddField("score", "better", models.CharField(blank=True, default="", max_length=6)),
        migrations.AddField("score", "question", models.CharField(blank=True, default="", max_length=200)),
        migrations.AddField("score", "summary_key", models.CharField(blank=True, default="", max_length=200)),
        migrations.AddField(
            "systemtext", "summary_key", models.CharField(blank=True, default="", max_length=200)
        ),
    ]
