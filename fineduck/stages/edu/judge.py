"""A language model behind an OpenAI-compatible endpoint, and how its replies are read."""

import os
import re
import threading
from urllib.parse import urlsplit

import requests
import tenacity

from fineduck.base.errors import FineduckError

ATTEMPTS = 8
FIRST_WAIT_SECONDS = 1.0
LONGEST_WAIT_SECONDS = 120.0

# Sent after a 403. If this is refused too, the key is at fault and not the page.
_HARMLESS = "Reply with the word OK."
_SCORE = re.compile(r"score[\s*_\"']*[:=][\s*_\"']*", re.IGNORECASE)
# Phrases such as "maximum score", which do not give the page's score.
_ASIDE = re.compile(
    r"(?<![a-z])(?:max(?:imum)?|min(?:imum)?|highest|lowest|top|possible|perfect|confidence)[ _-]?score",
    re.IGNORECASE,
)
# One digit, perhaps out of 5: no fraction, range or other scale.
_VALUE = re.compile(
    r"([0-5])(?:\.0+)?(?:\s*(?:/|out of)\s*5)?(?!\s*(?:[.,/\-–]|to|or|out of)?\s*\d)"
)
_THOUGHT = r"(?:\w+:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|scratchpad)"
_REASONING_BEGINS = re.compile(
    rf"[<◁]{_THOUGHT}[>▷]|\[THINK(?:ING)?\]|<\|(?:begin_of|start)_{_THOUGHT}\|>|<\|channel\|?>{_THOUGHT}"
    r"|^Here is my thought process:",
    re.IGNORECASE,
)
_REASONING_ENDS = re.compile(
    rf"[<\[◁]/{_THOUGHT}[>\]▷]|<\|end(?:_of)?_{_THOUGHT}\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|assistantfinal|Here is my response:",
    re.IGNORECASE,
)


def read_score(reply: str) -> int | None:
    """Return the last score that the answer gives, or None where a guess would be needed."""
    answer = _ASIDE.sub("", _without_reasoning(reply))
    before, *stated = _SCORE.split(answer)
    found = _VALUE.match(stated[-1].partition("\n")[0]) if stated else _VALUE.fullmatch(before)
    return int(found[1]) if found else None


def _without_reasoning(reply: str) -> str:
    """Drop a model's reasoning. Its closing tag may be cut off, and its opening tag may be in the prompt."""
    *reasoned, last = _REASONING_ENDS.split(reply.strip())
    parts = [_REASONING_BEGINS.split(part) for part in reasoned]
    before = [part[0] for part in parts if len(part) > 1]
    return "\n".join([*before, _REASONING_BEGINS.split(last)[0]]).strip()


def _text_of(content: object) -> str:
    """Some servers send a list of parts, the reasoning among them."""
    if isinstance(content, list):
        parts = (part for part in content if isinstance(part, dict) and part.get("type") == "text")
        return "".join(_text_of(part.get("text")) for part in parts)
    return content if isinstance(content, str) else ""


def _error_in(response: requests.Response) -> dict[str, object]:
    try:
        return dict(response.json()["error"])
    except (ValueError, LookupError, TypeError):
        return {}


class NoReplyError(Exception):
    """This page got no reply, and may get one on another run."""

    is_transient = False


class FlaggedError(Exception):
    """The endpoint's moderation refuses this page, and takes others."""


class _ForbiddenError(Exception):
    """A 403 that does not say whether it is for the key or for the prompt."""


class _TransientError(NoReplyError):
    is_transient = True

    def __init__(self, cause: str, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.retry_after = retry_after


class Judge:
    """Safe to call from several threads. The key goes into one header and nowhere else."""

    def __init__(self, endpoint: str, name: str, key_variable: str, timeout: float) -> None:
        try:
            parts = urlsplit(endpoint)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
            raise FineduckError(
                "--endpoint must be a URL without a password, such as http://localhost:8000/v1. "
                f"A key goes in ${key_variable}."
            )
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url = parts._replace(path=path).geturl()
        self._key = os.environ.get(key_variable, "").strip()
        if not re.fullmatch(r"[!-~]*", self._key):
            raise FineduckError(f"${key_variable} holds more than a key. Set it to the key alone.")
        self.name, self._key_variable, self._timeout = name, key_variable, timeout
        self.stopped = threading.Event()
        self._local = threading.local()

    def ask(self, prompt: str) -> tuple[str, bool]:
        """Return the reply, and whether it ended by itself and not at the token limit."""
        try:
            return self._ask_with_retries(prompt)
        except _ForbiddenError:
            pass
        try:
            self._ask_with_retries(_HARMLESS)
        except (_ForbiddenError, FlaggedError):
            raise self._bad_key(403) from None
        raise FlaggedError

    def _bad_key(self, status: int) -> FineduckError:
        return FineduckError(
            f"the endpoint answered HTTP {status}. Put a valid key in ${self._key_variable}."
        )

    def _ask_with_retries(self, prompt: str) -> tuple[str, bool]:
        backoff = tenacity.wait_exponential(FIRST_WAIT_SECONDS)
        spread = tenacity.wait_random(0, FIRST_WAIT_SECONDS)

        def wait(state: tenacity.RetryCallState) -> float:
            asked = getattr(state.outcome and state.outcome.exception(), "retry_after", 0)
            return min(max(backoff(state), asked), LONGEST_WAIT_SECONDS) + spread(state)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_TransientError),
            stop=tenacity.stop_after_attempt(ATTEMPTS),
            wait=wait,
            sleep=tenacity.sleep_using_event(self.stopped),
            reraise=True,
        )
        return retrying(self._ask_once, prompt)

    def _ask_once(self, prompt: str) -> tuple[str, bool]:
        if self.stopped.is_set():
            raise NoReplyError("stopped")
        response = self._post(
            {"model": self.name, "messages": [{"role": "user", "content": prompt}]}
        )
        status, error = response.status_code, _error_in(response)
        # OpenRouter reports a provider's refusal in the body of a 200.
        if 403 in (status, error.get("code")):
            is_flagged = isinstance(about := error.get("metadata"), dict) and "reasons" in about
            raise FlaggedError if is_flagged else _ForbiddenError
        if status == 401:  # its body is not shown, since it may quote a part of the key
            raise self._bad_key(status)
        if status == 200:
            try:
                choice = response.json()["choices"][0]
                content = choice["message"].get("content")
            except (ValueError, LookupError, TypeError, AttributeError):
                raise _TransientError("a reply that is no chat completion") from None
            return self._without_key(_text_of(content)), choice.get("finish_reason") != "length"

        said = " ".join(self._without_key(response.text).split())
        cause = f"HTTP {status} {said[:160]}".strip()
        if status in (408, 409, 429) or status >= 500:
            after = response.headers.get("Retry-After", "")
            raise _TransientError(cause, float(after) if re.fullmatch(r"\d+(\.\d+)?", after) else 0)
        if status in (400, 413, 422):
            raise NoReplyError(cause)
        remedy = (
            f"Put a valid key in ${self._key_variable}."
            if status == 402
            else "Check --judge, and --endpoint, which mostly ends in /v1."
        )
        raise FineduckError(f"the endpoint answered {cause}. {remedy}")

    def _post(self, body: dict[str, object]) -> requests.Response:
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
        session: requests.Session = self._local.session
        try:
            return session.post(
                self._url, json=body, auth=self._sign, timeout=self._timeout, allow_redirects=False
            )
        except requests.Timeout:
            raise _TransientError(f"no answer in {self._timeout:g} s") from None
        except (requests.exceptions.SSLError, requests.exceptions.InvalidURL) as error:
            raise FineduckError(
                f"cannot use the endpoint ({type(error).__name__}). Check --endpoint."
            ) from None
        except requests.RequestException:
            raise _TransientError("no connection") from None

    def _sign(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        if self._key:
            request.headers["Authorization"] = f"Bearer {self._key}"
        return request

    def _without_key(self, text: str) -> str:
        # Local servers take any key, and hiding one like "x" would garble every reply.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text
