"""Read every setting from the environment. Importing this module writes nothing."""

import hashlib
from pathlib import Path
from secrets import token_urlsafe
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ
from django.http.request import split_domain_port

from fusion_site.storage import datafolder
from ordering.corpus import InputError

env = environ.Env()

PACKAGE = Path(__file__).resolve().parent
# A wheel keeps templates and static files inside the package; a checkout keeps them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
HOME = datafolder.locate()

PUBLIC_URL = env.str("SERIATIM_URL", default="").strip().rstrip("/").lower()
public = urlsplit(PUBLIC_URL)
if PUBLIC_URL and (PUBLIC_URL not in (f"http://{public.netloc}", f"https://{public.netloc}")):
    raise InputError(f"SERIATIM_URL must be like https://study.example.org, with no path. It is {PUBLIC_URL}")
# `serve` speaks plain HTTP, so an https address means that a proxy stands in front of it.
HTTPS = public.scheme == "https"
PROXIES = env.int("SERIATIM_PROXIES", default=int(HTTPS))

DEBUG = False
# The last serves a command that has no data folder. A server makes the folder, and so never uses it.
SECRET_KEY = env.str("SERIATIM_SECRET_KEY", default="") or datafolder.read_secret(HOME) or token_urlsafe(48)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if PUBLIC_URL:
    ALLOWED_HOSTS.append(split_domain_port(public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_FAILURE_VIEW = "fusion_site.server.errors.forged"
# Other sites never see a link's secret. `no-referrer` would break Django's CSRF check.
SECURE_REFERRER_POLICY = "same-origin"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
if HTTPS:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = public.netloc
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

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
    "fusion_site.server.middleware.CompressText",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "fusion_site.server.middleware.RequestGuard",
    "fusion_site.server.middleware.StraightToWork",
    "fusion_site.accounts.throttle.LimitJoining",
    "fusion_site.accounts.repeats.ActOnce",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "fusion_site.server.middleware.SignInRequired",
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

# The address changes with the content, also for modules that import each other, so browsers may keep a
# file for ever and still never run a stale one.
static_files = sorted(path for path in (ASSETS / "static").rglob("*") if path.is_file())
STATIC_URL = f"/static/{hashlib.sha256(b''.join(map(Path.read_bytes, static_files))).hexdigest()[:10]}/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_ALLOW_ALL_ORIGINS = False
WHITENOISE_IMMUTABLE_FILE_TEST = "."

IS_EMBEDDED = not env.str("DATABASE_URL", default="")
if not IS_EMBEDDED:
    if not env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
        raise InputError("DATABASE_URL must be like postgresql://user:password@host/name, or be unset.")
    DATABASES = {"default": env.db("DATABASE_URL")}
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / datafolder.DATABASE_FILE,
            "OPTIONS": {
                # A deferred transaction that turns into a write fails at once instead of waiting its turn.
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": (
                    # An acknowledged answer must survive a power cut. On macOS that takes fullfsync too.
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; "
                    "PRAGMA secure_delete=ON"
                ),
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "fusion_site.Researcher"
LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "collections"
LOGOUT_REDIRECT_URL = "sign_in"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "safe": {
            "class": "fusion_site.server.logs.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s [%(process)d] %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "safe"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "WARNING"}},
}

if CELERY_BROKER_URL := env.str("REDIS_URL", default=""):
    if not CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
        raise InputError("REDIS_URL must be like redis://host:6379/0, or be unset.")
    # A page that starts a job must not hang while Redis is away. The sweeper sends the message later.
    CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_connect_timeout": 1, "socket_timeout": 5}
    if CELERY_BROKER_URL.startswith("rediss://"):
        # Celery checks no certificate unless the address asks for it.
        address, _, options = CELERY_BROKER_URL.partition("?")
        checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
        CELERY_BROKER_URL = f"{address}?{urlencode(checks | dict(parse_qsl(options)))}"
else:
    CELERY_BROKER_URL = "folder://localhost"  # Without a host, every command that starts a job would warn.
    CELERY_BROKER_TRANSPORT = "fusion_site.server.broker:Transport"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
JOB_QUEUE = "fusion_site.celery.app"
# What does one part of each kind of job. Named, so that the web process imports none of them.
JOB_HANDLERS = {
    "import": "ordering.store.imports.preview.preview_or_import",
    "import_grades": "grading.imports.grades.preview_or_import",
    "import_orderings": "ordering.store.imports.orderings.import_part",
    "import_scores": "ordering.store.imports.scores.import_part",
    "import_texts": "ordering.store.imports.texts.import_texts",
    "undo": "ordering.store.imports.undoing.undo_part",
    "fuse": "ordering.store.runs.fuse_part",
    "run": "ordering.store.runs.run_part",
    "train": "ordering.store.runs.train_part",
    "study": "grading.design.studies.build_part",
    "report": "grading.report.job.report_part",
}
