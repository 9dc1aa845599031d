"""Serves a review on 127.0.0.1, to whoever knows the secret in its address and to no other site."""

import json
import secrets
import threading
from http import HTTPStatus
from typing import Literal

from pydantic import BaseModel, TypeAdapter, ValidationError

from fineduck.base.errors import FineduckError
from fineduck.base.loopback import LOOPBACK, PageHandler, PageServer
from fineduck.stages.teach import pages
from fineduck.stages.teach.review import Review
from fineduck.store.labels import Answer

MOST_BYTES = 1000


class _Answer(BaseModel):
    key: str
    label: Answer


class _Undo(BaseModel):
    label: Literal["undo"]
    done: int


_REQUEST: TypeAdapter[_Answer | _Undo] = TypeAdapter(_Answer | _Undo)


class Server(PageServer):
    def __init__(self, review: Review, port: int) -> None:
        super().__init__(pages.served(), port, _Handler)
        self.review, self.lock = review, threading.Lock()
        self.secret = secrets.token_urlsafe(18)
        self.url += f"{self.secret}/"
        # The features are computed now, so that the reviewer does not wait for them between answers.
        _ = review.questions.learner


class _Handler(PageHandler):
    server: Server

    def do_GET(self) -> None:
        if (name := self._permitted("", "state")) == "":
            self.reply(HTTPStatus.OK, self.server.page, "text/html")
        elif name:
            with self.server.lock:
                self._reply_state()

    def do_POST(self) -> None:
        if not self._permitted("state"):
            return
        length = self.headers.get("Content-Length", "")
        is_json = self.headers.get_content_type() == "application/json"
        is_small = length.isdecimal() and len(length) < 9 and int(length) <= MOST_BYTES
        body = self.rfile.read(int(length)) if is_json and is_small else b""
        try:
            asked = _REQUEST.validate_json(body)
        except ValidationError:
            self.reply(HTTPStatus.BAD_REQUEST, "That is no label.")
            return
        review = self.server.review
        with self.server.lock:
            try:
                if isinstance(asked, _Undo):
                    is_taken = review.undo(asked.done)
                else:
                    is_taken = review.answer(asked.key, asked.label)
            except (OSError, FineduckError) as error:
                self.reply(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
                return
            self._reply_state(is_stale=not is_taken)

    def _permitted(self, *names: str) -> str | None:
        """Return which of these the request names. Any other request is refused, and gives None."""
        host = self.headers.get("Host", "")
        secret, slash, name = self.path.removeprefix("/").partition("/")
        # Host guards against DNS rebinding, and Origin against another site's requests. The port is
        # not compared, since an SSH tunnel changes it.
        is_ours = host.rpartition(":")[0] in {LOOPBACK, "localhost"}
        is_ours &= self.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if not (is_ours and secrets.compare_digest(secret.encode(), self.server.secret.encode())):
            self.reply(
                HTTPStatus.FORBIDDEN, "Open the whole address that `fineduck review` printed."
            )
        elif not slash:
            self.reply(HTTPStatus.FOUND, "", location=f"/{secret}/")
        elif name not in names:
            self.reply(HTTPStatus.NOT_FOUND, "There is no such page.")
        else:
            return name
        return None

    def _reply_state(self, is_stale: bool = False) -> None:
        state = self.server.review.state() | {"is_stale": is_stale}
        self.reply(HTTPStatus.OK, json.dumps(state), "application/json")
