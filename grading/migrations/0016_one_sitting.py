from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("grading", "0015_pay_unit_label"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="has_one_sitting",
            field=models.BooleanField(default=False),
        ),
    ]
