from typing import Any

from django.db import migrations, models


def keep_texts_plain(apps: Any, schema_editor: Any) -> None:
    """A study that has shown systems' own texts as plain text goes on doing so."""
    studies = apps.get_model("grading", "Study")._base_manager.using(schema_editor.connection.alias)
    studies.filter(blocks__items__credits__own_text__isnull=False).update(markdown=False)


class Migration(migrations.Migration):
    dependencies = [("grading", "0012_checks")]

    operations = [
        migrations.AddField(model_name="item", name="formatted", field=models.JSONField(null=True)),
        migrations.AddField(model_name="study", name="markdown", field=models.BooleanField(default=True)),
        migrations.RunPython(keep_texts_plain, migrations.RunPython.noop),
    ]
