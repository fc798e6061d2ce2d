"""A real PostgreSQL."""

import uuid
from contextlib import contextmanager

import psycopg

from tests.servers.conda import install
from tests.servers.running import free_port, run, server_folder, serving


@contextmanager
def running():
    """Yields a function that makes an empty database and gives its address."""
    programs, port = install("postgresql", "postgresql") / "bin", free_port()
    server = f"postgres://tevo@127.0.0.1:{port}"

    def ready():
        try:
            psycopg.connect(f"{server}/postgres").close()
        except psycopg.OperationalError:
            return False
        return True

    def new_database():
        name = f"tevo_{uuid.uuid4().hex}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    with server_folder() as folder:
        data = ["-D", folder / "data"]
        run([programs / "initdb", *data, "-U", "tevo", "-A", "trust", "-E", "UTF8", "-N"], folder)
        options = ["-F", "-h", "127.0.0.1", "-p", port, "-k", folder]
        with serving([programs / "postgres", *data, *options], folder, ready):
            yield new_database
