from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("grading", "0010_stays")]

    operations = [
        migrations.AddField("study", "overlap", models.FloatField(default=1)),
        migrations.AddField("block", "one_judge", models.BooleanField(default=False)),
    ]
