"""A real Valkey, which speaks Redis's protocol. It keeps nothing from one start to the next."""

from contextlib import contextmanager

from tests.servers.conda import install
from tests.servers.running import listening, server_folder, serving


@contextmanager
def running(port):
    program = install("valkey", "valkey-server") / "bin" / "valkey-server"
    command = [program, "--bind", "127.0.0.1", "--port", port, "--save", ""]
    with server_folder() as folder, serving(command, folder, lambda: listening(port)) as process:
        yield process
