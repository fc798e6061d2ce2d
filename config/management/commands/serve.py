import errno
import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.urls import reverse

from config import workers
from config.management.commands import worker
from core.errors import Mistake
from ingest import first_admin

LOOPBACK = ("127.0.0.1", "::1", "localhost")
THREADS = 12
FORM_BYTES = 1 << 20  # what a request holds besides its files


class Command(worker.Command):
    help = "Serve the site, with a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on (default: this machine only; 0.0.0.0 in a container)",
        )
        super().add_arguments(parser)

    def prepare(self, options: dict[str, Any]) -> None:
        """Whatever must be done before the first page."""

    def handle(self, *args: Any, **options: Any) -> None:
        import waitress

        from config import celery

        listener = _bind(options["host"], options["port"])
        self.prepare(options)
        celery.prepare()
        with workers.running(options["builds"], options["requests"]):
            from config.wsgi import application

            front = reverse("front")  # loads every view, so that no reader waits for that
            server = waitress.create_server(
                application,
                sockets=[listener],
                threads=THREADS,
                connection_limit=500,
                asyncore_use_poll=True,
                max_request_body_size=settings.TEVO_LARGEST_UPLOAD + FORM_BYTES,
                ident="",
                **_proxy(),
            )
            site = settings.TEVO_SITE_URL or _address(listener)
            self.say(f"The site is at {_address(listener)}{front}  (stop it with Ctrl-C)")
            if not settings.TEVO_SITE_URL and options["host"] not in LOOPBACK:
                self.say("To reach it by any name but localhost, set TEVO_SITE_URL.")
            if secret := first_admin.offer():
                link = site + reverse("first-admin", args=[secret])
                self.say(f"To add collections in the browser, make the first admin at {link}")
            self.stdout.flush()
            server.run()


def _bind(host: str, port: int) -> socket.socket:
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OverflowError:
        raise Mistake(f"{port} is not a port: the highest is 65535.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Mistake(f"Port {port} is already in use. Choose another with --port.") from None
        raise Mistake(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    return listener


def _address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _proxy() -> dict[str, Any]:
    """Only the proxy may say who the client is; waitress drops these headers from anyone else."""
    if not settings.TEVO_PROXY:
        return {}
    headers = "x-forwarded-for x-forwarded-proto"
    return {"trusted_proxy": settings.TEVO_PROXY, "trusted_proxy_headers": headers}
