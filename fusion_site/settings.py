"""Every setting, from the environment. Importing this module writes nothing."""

from pathlib import Path

import environ
from platformdirs import user_data_path

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel keeps templates and static files inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = Path(env.str("SERIATIM_HOME", default="") or user_data_path("seriatim"))
PUBLIC_URL = env.str("SERIATIM_URL", default="").rstrip("/")

DEBUG = False
SECRET_KEY = env.str("SERIATIM_SECRET_KEY", default="")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]

INSTALLED_APPS = [
    "fusion_site",
    "grading",
    "ordering",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "fusion_site.urls"
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

if env.str("DATABASE_URL", default=""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "seriatim.sqlite3",
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once instead of waiting its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # FULL: an acknowledged answer must survive a power cut.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "fusion_site.Researcher"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "collections"
TIME_ZONE = "UTC"
USE_I18N = False

CELERY_BROKER_URL = env.str("REDIS_URL", default="") or f"sqla+sqlite:///{HOME / 'broker.sqlite3'}"
# What does one part of each kind of job. Named, so that the web process imports none of them.
JOB_HANDLERS = {
    "import": "ordering.imports.import_part",
    "import_grades": "grading.imported.import_part",
    "preview": "ordering.imports.preview_part",
    "fuse": "ordering.runs.fuse_part",
    "run": "ordering.runs.run_part",
    "train": "ordering.runs.train_part",
    "report": "grading.report.job.report_part",
}
