"""A line to a server that a test can cut, while other tests go on using the server."""

import socket
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def relaying(port, url):
    """Pass connections to a loopback port on to a server, and break them all at the end."""
    target, sockets = urlsplit(url), [socket.create_server(("127.0.0.1", port))]

    def copy(source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    def accept():
        with suppress(OSError):
            while True:
                near, _ = sockets[0].accept()
                far = socket.create_connection((target.hostname, target.port))
                sockets.extend([near, far])
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=copy, args=ends, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    try:
        yield
    finally:
        for one in sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()
