"""Store each participant's stage, and the text of each code that a worker was shown."""

import re
from typing import Any
from urllib.parse import quote_plus

from django.db import migrations, models

STAGES = {"completion": "completed", "no_work": "sent_away"}


def store_codes(apps: Any, editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("grading", model)._base_manager.using(editor.connection.alias)

    for worker in list(rows("Participant").filter(stage__in=STAGES)):
        study = rows("Study").get(id=worker.study_id)
        is_complete = worker.stage == "completion"
        text, url = (not is_complete and study.no_work_code) or study.completion_code, study.return_url
        if study.completion_code:
            in_address = f"(?<==){re.escape(quote_plus(study.completion_code))}(?![^&#])"
            url = re.sub(in_address, quote_plus(text), url)
        reason = "finished" if is_complete else "unrecorded"
        rows("IssuedCode").create(participant_id=worker.id, text=text, url=url, reason=reason, created=None)
        rows("Participant").filter(id=worker.id).update(stage=STAGES[worker.stage], reason=reason)


class Migration(migrations.Migration):
    dependencies = [("grading", "0009_source_copies")]

    operations = [
        migrations.RenameField("participant", "earned", "stage"),
        migrations.AlterField("participant", "stage", models.CharField(blank=True, max_length=20)),
        migrations.AddField("participant", "reason", models.CharField(blank=True, max_length=20)),
        migrations.AddField("participant", "listed_id", models.CharField(blank=True, max_length=200)),
        migrations.AddField("participant", "listed_status", models.CharField(blank=True, max_length=20)),
        migrations.AlterField("participant", "hired_for", models.FloatField(null=True)),
        migrations.AddField("assignment", "weight", models.FloatField(default=1)),
        migrations.CreateModel(
            "IssuedCode",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(blank=True, max_length=100)),
                ("url", models.TextField(blank=True)),
                ("reason", models.CharField(blank=True, max_length=20)),
                ("created", models.DateTimeField(null=True)),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=models.CASCADE, related_name="codes", to="grading.participant"
                    ),
                ),
            ],
            options={"ordering": ["id"]},
        ),
        migrations.RunPython(store_codes),
    ]
