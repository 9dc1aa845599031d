"""A web server on loopback that serves ranges, and fails when told to."""

import re
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    range: str | None
    agent: str
    port: int


class Server(ThreadingHTTPServer):
    """`fault` maps a request to a status code to answer with, "drop", or None."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests, self.error_headers = {}, [], {}
        self.fault = lambda request: None
        self.has_ranges = True
        self.bytes_before_drop = 500
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """Clients hang up when they have read enough."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0].lstrip("/")
        request = Request(
            path, self.headers["Range"], self.headers["User-Agent"], self.client_address[1]
        )
        server.requests.append(request)
        fault = server.fault(request) or (None if path in server.files else 404)
        if isinstance(fault, int):
            return self._answer(fault, b"", server.error_headers)
        content = server.files[path]
        status, body, headers = 200, content, {"ETag": f'"{zlib.crc32(content)}"'}
        if server.has_ranges and request.range:
            first, last = re.fullmatch(r"bytes=(\d+)-(\d*)", request.range).groups()
            status, body = 206, content[int(first) : int(last or len(content)) + 1]
            headers["Content-Range"] = f"bytes {first}-{int(first) + len(body) - 1}/{len(content)}"
        self.close_connection = fault == "drop"
        self._answer(status, body, headers, server.bytes_before_drop if fault else None)

    do_HEAD = do_GET

    def _answer(self, status, body, headers, sent=None):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass
