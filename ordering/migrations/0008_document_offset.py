from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("ordering", "0007_no_placeholders")]

    operations = [
        migrations.AddField(model_name="document", name="offset", field=models.SmallIntegerField(default=0)),
    ]
