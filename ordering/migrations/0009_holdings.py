"""Record what imports share. A title counts as held by every import that put something in its set."""

from typing import Any

from django.db import migrations, models


def hold_titles(apps: Any, editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("ordering", model)._base_manager.using(editor.connection.alias)

    holders = set(rows("DocumentSet").exclude(title="").values_list("id", "import_job"))
    for model in ("Document", "Summary"):
        parts = rows(model).exclude(document_set__title="").exclude(import_job=None)
        holders.update(parts.values_list("document_set", "import_job").distinct())
    holding = apps.get_model("ordering", "Holding")
    rows("Holding").bulk_create(
        (holding(kind="title", row_id=set_id, import_job_id=job_id) for set_id, job_id in holders), 250
    )


class Migration(migrations.Migration):
    dependencies = [("ordering", "0008_document_offset")]

    operations = [
        migrations.CreateModel(
            name="Holding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=20)),
                ("row_id", models.BigIntegerField()),
                (
                    "import_job",
                    models.ForeignKey(
                        null=True, on_delete=models.RESTRICT, related_name="+", to="ordering.job"
                    ),
                ),
            ],
            options={"indexes": [models.Index(fields=["kind", "row_id"], name="holders")]},
        ),
        migrations.RunPython(hold_titles, migrations.RunPython.noop),
    ]
