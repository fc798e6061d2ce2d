"""The Celery app."""

import os
import socket
import sqlite3
import warnings
from contextlib import closing, suppress

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from django.conf import settings

from core.errors import Mistake
from ingest.presence import BUILDS, REQUESTS

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # Django's checks would load the whole site

_SQLITE = "sqla+sqlite:///"
_OWN_FILE = (
    settings.TEVO_BROKER_URL.startswith(_SQLITE) and settings.TEVO_BROKER_URL[len(_SQLITE) :]
)

app = Celery("tevo", broker=settings.TEVO_BROKER_URL, include=["ingest.tasks"])
app.conf.update(
    task_default_queue=BUILDS,
    task_routes={"ingest.tasks.answer": {"queue": REQUESTS}},
    task_ignore_result=True,
    task_publish_retry=False,
    task_acks_late=True,
    worker_cancel_long_running_tasks_on_connection_loss=True,
    # Only RabbitMQ pushes messages. With Redis, a limit would leave a worker deaf for good once an
    # acknowledgement had been lost, since its place is never given back.
    worker_prefetch_multiplier=1 if "amqp" in settings.TEVO_BROKER_URL.partition(":")[0] else 0,
    worker_enable_remote_control=False,
    worker_redirect_stdouts=False,
    broker_heartbeat=0,  # a worker sends none while it works
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if not _OWN_FILE:
    app.conf.broker_transport_options = {"max_retries": 0, "socket_connect_timeout": 3}


@signals.setup_logging.connect
def keep_our_logging(**_: object) -> None:
    """Celery leaves logging as the settings have it if this signal has a receiver."""


def prepare() -> None:
    """Make the default broker's tables, which processes that start together would race for."""
    from filelock import FileLock

    try:
        app.connection_for_write().transport  # noqa: B018  (this loads the broker's driver)
    except Exception as error:
        raise Mistake(
            f"TEVO_BROKER_URL cannot be used ({error}). It starts with redis://, rediss:// or "
            "amqp://, and Redis needs the extra `servers`."
        ) from error
    if _OWN_FILE:
        with FileLock(settings.TEVO_HOME / "migrate.lock"):
            with closing(sqlite3.connect(_OWN_FILE, timeout=60)) as database:
                database.execute("PRAGMA journal_mode=WAL")
            with app.connection_for_write() as connection:
                for queue in (BUILDS, REQUESTS):
                    connection.default_channel.queue_declare(queue)


def consume(queue: str, polling_seconds: float) -> None:
    """Be a worker that does one queue's tasks, one at a time."""
    if _OWN_FILE:
        from kombu.transport.sqlalchemy import Transport

        # As an option, this would be passed on to SQLAlchemy, which refuses it.
        Transport.polling_interval = polling_seconds
    name = f"{queue}-{os.getpid()}@{socket.gethostname()}"
    quiet = {f"without_{what}": True for what in ("gossip", "mingle", "heartbeat")}
    # Celery warns root against pickled messages; these are JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.Worker(
        hostname=name, queues=[queue], pool="solo", concurrency=1, quiet=True, **quiet
    ).start()


def check() -> None:
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0, timeout=3)


def prune() -> None:
    """The SQL transport keeps delivered messages for ever."""
    if _OWN_FILE:
        database = sqlite3.connect(_OWN_FILE, timeout=1)
        with suppress(sqlite3.OperationalError), closing(database), database:
            if database.execute("SELECT 1 FROM kombu_message WHERE NOT visible").fetchone():
                database.execute("DELETE FROM kombu_message WHERE NOT visible")
