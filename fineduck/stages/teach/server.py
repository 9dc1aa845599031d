"""Serves a review on 127.0.0.1, to whoever knows the secret in its address and to no other site."""

import json
import secrets
import threading
from http import HTTPStatus
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from fineduck.base.errors import FineduckError
from fineduck.base.loopback import LOOPBACK, LoopbackServer, QuietHandler
from fineduck.stages.teach import pages
from fineduck.stages.teach.review import Review
from fineduck.store.labels import Answer

MOST_BYTES = 1000
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Answer(BaseModel):
    key: str
    label: Answer


class _Undo(BaseModel):
    label: Literal["undo"]
    done: int


_REQUEST: TypeAdapter[_Answer | _Undo] = TypeAdapter(_Answer | _Undo)


class Server(LoopbackServer):
    def __init__(self, review: Review, port: int) -> None:
        super().__init__(port, _Handler)
        self.review, self.turn, self.page = review, threading.Lock(), pages.served()
        self.secret = secrets.token_urlsafe(18)
        self.url = f"{self.root}{self.secret}/"
        # Or the reviewer would wait for it after some answer.
        _ = review.questions.learner


class _Handler(QuietHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        if (name := self._permitted("", "state")) == "":
            self._reply(HTTPStatus.OK, self.server.page, "text/html")
        elif name:
            with self.server.turn:
                self._reply_state()

    def do_POST(self) -> None:
        if not self._permitted("state"):
            return
        length = self.headers.get("Content-Length", "")
        is_json = self.headers.get_content_type() == "application/json"
        is_small = length.isdecimal() and len(length) < 9 and int(length) <= MOST_BYTES
        try:
            asked = _REQUEST.validate_json(
                self.rfile.read(int(length)) if is_json and is_small else b""
            )
        except ValidationError:
            self._reply(HTTPStatus.BAD_REQUEST, "That is no label.")
            return
        review = self.server.review
        with self.server.turn:
            try:
                if isinstance(asked, _Undo):
                    is_taken = review.undo(asked.done)
                else:
                    is_taken = review.answer(asked.key, asked.label)
            except (OSError, FineduckError) as error:
                self._reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
                return
            self._reply_state(is_stale=not is_taken)

    def _permitted(self, *names: str) -> str | None:
        """Return which of these the request names, or else refuse it."""
        host = self.headers.get("Host", "")
        secret, slash, name = self.path.removeprefix("/").partition("/")
        # Another site can have its name point here, or have the browser post here. A tunnel changes the port.
        is_ours = host.rpartition(":")[0] in {LOOPBACK, "localhost"}
        is_ours &= self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not (is_ours and secrets.compare_digest(secret.encode(), self.server.secret.encode())):
            self._reply(
                HTTPStatus.FORBIDDEN, "Open the whole address that `fineduck review` printed."
            )
        elif not slash:
            self._reply(HTTPStatus.FOUND, "", location=f"/{secret}/")
        elif name not in names:
            self._reply(HTTPStatus.NOT_FOUND, "There is no such page.")
        else:
            return name
        return None

    def _reply_state(self, is_stale: bool = False) -> None:
        state = self.server.review.state() | {"is_stale": is_stale}
        self._reply(HTTPStatus.OK, json.dumps(state), "application/json")

    def _reply(self, status: HTTPStatus, text: str, kind: str = "text/plain", **more: str) -> None:
        body = text.encode(errors="replace")
        self.send_response(status)
        described = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (_HEADERS | described | more).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
