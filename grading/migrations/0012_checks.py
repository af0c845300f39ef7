import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0011_overlap"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="entry",
            field=models.CharField(
                blank=True, choices=[("passed", "Passed"), ("failed", "Failed")], max_length=10
            ),
        ),
        migrations.AddField(
            model_name="study",
            name="checks",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="study",
            name="pass_mark",
            field=models.FloatField(
                default=0.8,
                validators=[
                    django.core.validators.MinValueValidator(0.01),
                    django.core.validators.MaxValueValidator(1),
                ],
            ),
        ),
        migrations.CreateModel(
            name="CheckAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("key", models.CharField(max_length=24)),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("revisions", models.PositiveIntegerField(default=0)),
                ("values", models.JSONField(default=dict)),
                ("passed", models.BooleanField(null=True)),
                ("skipped", models.BooleanField(default=False)),
                ("flagged", models.BooleanField(default=False)),
                ("comment", models.TextField(blank=True)),
                ("ms", models.PositiveBigIntegerField(default=0)),
                ("answered", models.DateTimeField(null=True)),
                (
                    "assignment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="grading.assignment",
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="check_answers",
                        to="grading.participant",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("participant", "number"), name="one_answer_per_check")
                ],
            },
        ),
    ]
