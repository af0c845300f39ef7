from django.conf import settings as in_force

from fusion_site.server import serving


def test_the_greeting_names_the_place_that_holds_the_data(settings, monkeypatch):
    settings.IS_EMBEDDED = True
    assert serving._store() == str(settings.HOME)
    settings.IS_EMBEDDED = False
    monkeypatch.setitem(in_force.DATABASES["default"], "NAME", "studies")
    assert serving._store() == "the PostgreSQL database studies"
