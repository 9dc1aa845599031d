"""A web server that only this machine can reach."""

from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fineduck.base.errors import FineduckError

LOOPBACK = "127.0.0.1"


class LoopbackServer(ThreadingHTTPServer):
    def __init__(self, port: int, handler: type[BaseHTTPRequestHandler]) -> None:
        try:
            super().__init__((LOOPBACK, port), handler)
        except OSError as error:
            raise FineduckError(
                f"cannot serve on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        self.root = f"http://{LOOPBACK}:{self.server_port}/"


class QuietHandler(BaseHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass
