"""A gateway in front of the real search server.

conda-forge's OpenSearch has no security plug-in, so TLS and credentials are checked here.
"""

import http.client
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Gateway(ThreadingHTTPServer):
    """``interfere(method, path, body)`` may give a status and a body in the server's place."""

    def __init__(self, upstream, tls):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.upstream, self.authorization, self.requests = urlsplit(upstream).netloc, None, []
        self.interfere = lambda method, path, body: None

    def forward(self, method, path, body=None, kind="application/json"):
        connection = http.client.HTTPConnection(self.upstream, timeout=120)
        try:
            connection.request(method, path, body, {"Content-Type": kind} if body else {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()


class _Handler(BaseHTTPRequestHandler):
    def answer(self):
        gateway, body = self.server, self.rfile.read(int(self.headers["Content-Length"] or 0))
        request = (self.command, self.path, body)
        gateway.requests.append(request)
        if self.headers["Authorization"] != gateway.authorization:
            status, content = 401, b'{"error": {"type": "security_exception"}}'
        else:
            kind = self.headers["Content-Type"]
            status, content = gateway.interfere(*request) or gateway.forward(*request, kind)
        self.send_response(status)
        self.send_header("Content-Type", "application/json" if content[:1] == b"{" else "text/html")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@contextmanager
def gateway_to(upstream, tls=None):
    with Gateway(upstream, tls) as gateway:
        threading.Thread(target=gateway.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield gateway
        finally:
            gateway.shutdown()
