"""A web server that only this machine can reach."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from fineduck.base.errors import FineduckError

LOOPBACK = "127.0.0.1"
# No other site may frame or embed a reply, or learn its address.
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class PageHandler(BaseHTTPRequestHandler):
    """Serves the server's page, and no file."""

    server: "PageServer"
    timeout = 30

    def do_GET(self) -> None:
        if self.path.partition("?")[0] == "/":
            self.reply(HTTPStatus.OK, self.server.page, "text/html")
        else:
            self.reply(HTTPStatus.NOT_FOUND, "There is no such page.")

    def reply(self, status: HTTPStatus, text: str, kind: str = "text/plain", **more: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        described = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | described | more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


class PageServer(ThreadingHTTPServer):
    def __init__(self, page: str, port: int, handler: type[PageHandler] = PageHandler) -> None:
        try:
            super().__init__((LOOPBACK, port), handler)
        except OSError as error:
            raise FineduckError(
                f"cannot serve on port {port}: {error.strerror}. Choose another with --port."
            ) from None
        self.page, self.url = page, f"http://{LOOPBACK}:{self.server_port}/"
