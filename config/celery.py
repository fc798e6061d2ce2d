"""The Celery app, and the sweep that recovers lost messages and lapsed leases."""

import logging
import os
import sqlite3
import threading
import time
from contextlib import closing
from typing import Any

from celery import Celery, signals
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

_SQLITE = "sqla+sqlite:///"
logger = logging.getLogger(__name__)

app = Celery("tevo", broker=settings.TEVO_BROKER_URL, include=["ingest.tasks"])
app.set_default()
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    task_acks_late=True,
    worker_pool_start_method="spawn",  # Polars and ONNX Runtime hang after a fork
    worker_proc_alive_timeout=120,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)
if settings.TEVO_BROKER_URL.startswith(_SQLITE):
    from kombu.transport.sqlalchemy import Transport

    # As an option, this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.05
    with closing(
        sqlite3.connect(settings.TEVO_BROKER_URL.removeprefix(_SQLITE), timeout=60)
    ) as _db:
        _db.execute("PRAGMA journal_mode=WAL")
else:
    app.conf.broker_transport_options = {"max_retries": 1, "socket_connect_timeout": 3}


@signals.worker_ready.connect
def start_sweeping(**_: Any) -> None:
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    from django.db import close_old_connections

    from ingest.tasks import dispatch

    while True:
        try:
            close_old_connections()
            dispatch()
            _prune()
        except Exception as error:
            logger.warning("The sweep for waiting work failed: %s", error)
        time.sleep(1)


def _prune() -> None:
    """The SQL transport keeps delivered messages for ever."""
    if settings.TEVO_BROKER_URL.startswith(_SQLITE):
        path = settings.TEVO_BROKER_URL.removeprefix(_SQLITE)
        with closing(sqlite3.connect(path, timeout=10)) as database, database:
            database.execute("DELETE FROM kombu_message WHERE NOT visible")
