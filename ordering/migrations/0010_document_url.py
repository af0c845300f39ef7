from typing import Any

from django.db import migrations, models


def rename_the_count(apps: Any, schema_editor: Any) -> None:
    """A fusion that waits, or is tried again, gives its arguments to fusion by name."""
    jobs = apps.get_model("ordering", "Job")._base_manager.using(schema_editor.connection.alias)
    for job in jobs.filter(kind="fuse"):
        args = {"sentences" if name == "most_sentences" else name: own for name, own in job.args.items()}
        jobs.filter(id=job.id).update(args=args)


class Migration(migrations.Migration):
    dependencies = [("ordering", "0009_holdings")]

    operations = [
        migrations.AddField(
            model_name="document", name="url", field=models.TextField(blank=True, default="")
        ),
        migrations.RunPython(rename_the_count, migrations.RunPython.noop),
    ]
