"""Give each study its own copy of the documents that it shows, as they are now."""

from typing import Any

from django.db import migrations, models
from django.db.models import F, Q


def copy_sources(apps: Any, editor: Any) -> None:
    def rows(app: str, model: str) -> Any:
        return apps.get_model(app, model)._base_manager.using(editor.connection.alias)

    documents = rows("ordering", "Document").filter(Q(import_job=None) | Q(import_job__state="done"))
    blocks = rows("grading", "Block").filter(study__imported=False)
    blocks.filter(document_set__in=documents.values("document_set")).update(has_sources=True)
    to_annotators = Q(kind="order", study__show_sources=True)
    to_judges = ~Q(kind="order") & Q(study__judges_see_sources=True)
    shown = blocks.filter(to_annotators | to_judges).values_list("study", "document_set").distinct()
    in_order = documents.order_by(F("date").asc(nulls_last=True), F("time").asc(nulls_first=True), "id")
    copy = apps.get_model("grading", "SourceCopy")
    for study_id, set_id in list(shown):
        rows("grading", "SourceCopy").bulk_create(
            copy(study_id=study_id, document_set_id=set_id, number=number, **fields)
            for number, fields in enumerate(
                in_order.filter(document_set=set_id).values("title", "date", "text")
            )
        )


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0008_values_as_shown"),
        ("ordering", "0007_no_placeholders"),
    ]

    operations = [
        migrations.AddField(
            model_name="block",
            name="has_sources",
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name="SourceCopy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("title", models.TextField(blank=True)),
                ("date", models.DateField(null=True)),
                ("text", models.TextField()),
                (
                    "document_set",
                    models.ForeignKey(on_delete=models.RESTRICT, related_name="+", to="ordering.documentset"),
                ),
                (
                    "study",
                    models.ForeignKey(
                        db_index=False, on_delete=models.CASCADE, related_name="sources", to="grading.study"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("study", "document_set", "number"), name="one_source_per_place"
                    )
                ],
            },
        ),
        migrations.RunPython(copy_sources, migrations.RunPython.noop),
    ]
