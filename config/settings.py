"""Settings. Everything that a user may change is a TEVO_ variable; see docs/deployment.md."""

import os
import secrets
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

_get = os.environ.get


def _number(name: str, default: int) -> int:
    text = _get(name, "").strip() or str(default)
    if not text.isdecimal() or int(text) == 0:
        raise ImproperlyConfigured(f"{name} must be a whole number above 0, not “{text}”.")
    return int(text)


TEVO_HOME = (
    Path(_get("TEVO_HOME") or platformdirs.user_data_path("tevo-fokas")).expanduser().resolve()
)
TEVO_BROKER_URL = _get("TEVO_BROKER_URL") or f"sqla+sqlite:///{TEVO_HOME / 'broker.sqlite3'}"
TEVO_SEARCH_URL = _get("TEVO_SEARCH_URL", "")
TEVO_SEARCH_API_KEY = _get("TEVO_SEARCH_API_KEY", "")
TEVO_SEARCH_CA_FILE = _get("TEVO_SEARCH_CA_FILE", "")
TEVO_TAGGER = _get("TEVO_TAGGER") or "en_core_web_sm"
TEVO_ENCODER = _get("TEVO_ENCODER") or "distilbert/distilbert-base-uncased"
TEVO_IMPORT_FOLDER = _get("TEVO_IMPORT_FOLDER", "")
TEVO_SITE_URL = _get("TEVO_SITE_URL", "").rstrip("/")
TEVO_PROXY = _get("TEVO_PROXY") or ("127.0.0.1" if TEVO_SITE_URL.startswith("https:") else "")
TEVO_DISCOVERY = _get("TEVO_DISCOVERY", "").lower() not in ("off", "no", "false", "0")
TEVO_LOG_LEVEL = _get("TEVO_LOG_LEVEL", "").upper()
TEVO_LEASE_SECONDS = _number("TEVO_LEASE_SECONDS", 12)
# How many, in how many seconds, for one caller.
TEVO_RATES = {
    "costly requests": (_number("TEVO_COSTLY_PER_MINUTE", 120), 60),
    "failed sign-ins": (5, 300),
    "sign-ins from here": (30, 300),
}
TEVO_LARGEST_UPLOAD = _number("TEVO_LARGEST_UPLOAD_MB", 2048) << 20

TEVO_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)


def _secret_key() -> str:
    path = TEVO_HOME / "secret-key"
    if not path.exists():
        from filelock import FileLock

        with FileLock(TEVO_HOME / "migrate.lock"):
            if not path.exists():  # of two first starts, one wins
                scratch = path.with_suffix(".new")
                scratch.touch(mode=0o600)
                scratch.write_text(secrets.token_urlsafe(50))
                scratch.replace(path)
    return path.read_text()


SECRET_KEY = _get("TEVO_SECRET_KEY") or _secret_key()
DEBUG = False
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
if TEVO_SITE_URL:
    _site = urlsplit(TEVO_SITE_URL)
    if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
        raise ImproperlyConfigured("TEVO_SITE_URL must be like https://example.org, with no path.")
    ALLOWED_HOSTS.append(_site.hostname)
    CSRF_TRUSTED_ORIGINS = [TEVO_SITE_URL]
if TEVO_SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^health/$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Subdomains and browsers' preload lists belong to the institution, not to this site.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

DATABASES = {
    "default": dj_database_url.parse(
        _get("TEVO_DATABASE_URL") or "sqlite://", conn_max_age=60, conn_health_checks=True
    )
}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    if not _get("TEVO_DATABASE_URL"):
        DATABASES["default"]["NAME"] = str(TEVO_HOME / "tevo.sqlite3")
    DATABASES["default"]["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 120,
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "config",
    "fokas",
    "tevo",
    "ingest",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "config.middleware.Guard",
]
ROOT_URLCONF = "config.urls"
CELERY_APP = "config.celery.app"
WSGI_APPLICATION = "config.wsgi.application"

# A wheel has templates and static files inside this package; a checkout has them beside it.
_PACKAGE = Path(__file__).resolve().parent
_FILES = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent


def _package_folder(name: str) -> Path:
    spec = find_spec(name)
    assert spec and spec.origin
    return Path(spec.origin).parent


TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_FILES / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "ingest.filters",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [
    _FILES / "static",
    ("plotly", _package_folder("plotly") / "package_data"),
    _package_folder("django_htmx") / "static",
]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 3600
DATA_UPLOAD_MAX_NUMBER_FILES = 500

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "front"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword", "UserAttributeSimilarity")
]
LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["ingest.rendering.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "ingest.rendering.FirstRenderer",
    "EXCEPTION_HANDLER": "ingest.api.explain",
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "TeVo + fokas",
    "DESCRIPTION": "Word senses over time, and search that knows former names.",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "plain"},
        "none": {"class": "logging.NullHandler"},
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
        "elastic_transport": {"level": "ERROR"},
        # Our own sweep reports a broker that is down once; these would at every attempt.
        **{
            name: {"handlers": ["none"], "propagate": TEVO_LOG_LEVEL == "DEBUG"}
            for name in ("celery.worker.consumer", "celery.worker.request", "kombu")
        },
        **{name: {"level": TEVO_LOG_LEVEL or "WARNING"} for name in ("config", "ingest")},
    },
}
