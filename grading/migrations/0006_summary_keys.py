from django.db import migrations, models

import grading.models


class Migration(migrations.Migration):
    dependencies = [("grading", "0005_hired_for")]

    operations = [
        migrations.AddField("block", "summary_key", models.CharField(blank=True, default="", max_length=200)),
        migrations.AlterField("block", "kind", models.CharField(max_length=20)),
        migrations.AlterField("task", "kind", models.CharField(max_length=20)),
        migrations.AlterField("participant", "kind", models.CharField(default="person", max_length=10)),
        migrations.AlterField(
            "study",
            "task",
            models.CharField(choices=grading.models.judging_titles, default="grade", max_length=20),
        ),
    ]
