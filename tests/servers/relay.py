"""A line to a server that a test can cut, while other tests go on using the server."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Relay:
    """Passes a loopback port on to a server, until it is stopped or sees the bytes ``cut_at``."""

    def __init__(self, port, url):
        self.port, self.target = port, urlsplit(url)
        self.start()

    def start(self):
        self.cut_at, self.sockets = None, [socket.create_server(("127.0.0.1", self.port))]
        threading.Thread(target=self._accept, args=self.sockets[:1], daemon=True).start()

    def stop(self):
        for one in self.sockets:
            with suppress(OSError):
                one.shutdown(socket.SHUT_RDWR)
            one.close()

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                near, _ = listener.accept()
                far = socket.create_connection((self.target.hostname, self.target.port))
                self.sockets += [near, far]
                for ends in ((near, far), (far, near)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, sink):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.cut_at and self.cut_at in data:
                    self.stop()
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
