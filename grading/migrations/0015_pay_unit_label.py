from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0014_asked_models"),
    ]

    operations = [
        migrations.AlterField(
            model_name="study",
            name="pay_unit",
            field=models.CharField(
                choices=[("hour", "Active hour"), ("item", "Screen answered")], default="hour", max_length=4
            ),
        ),
    ]
