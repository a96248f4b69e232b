"""A model behind an OpenAI-compatible `/chat/completions`."""

import json
import os
from http import HTTPStatus
from http.client import HTTPException
from time import sleep
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from webdir import urls
from webdir.advice.conversation import BadReplyError, NoReplyError, Prompt
from webdir.advice.site_lines import one_line
from webdir.errors import WebdirError

KEY_VARIABLE = "WEBDIR_API_KEY"
TIMEOUT = 900
"""Seconds. A model on a laptop says nothing until it has read the whole prompt and written the whole reply."""
PAUSES = (1, 3, 9)
"""Seconds before each further try, unless the server asks for more."""
MAX_PAUSE = 120
MAX_RESPONSE_BYTES = 4 * 1024 * 1024

_MAY_PASS = {HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS}
_ABOUT_THE_PROMPT = {HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY}


class _PassingError(Exception):
    """A failure that another try may not meet."""

    def __init__(self, message: str, pause: int = 0) -> None:
        super().__init__(message)
        self.pause = pause


class _NoRedirects(HTTPRedirectHandler):
    """The key and the prompts go to the address that the user gave, and to no other."""

    def redirect_request(self, *arguments: object, **named: object) -> None:
        return None


class ChatApi:
    def __init__(self, name: str, base_url: str, max_tokens: int) -> None:
        self.name = name
        self.url = _endpoint(base_url)
        self.destination = f"{name} at {self.url}"
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise WebdirError(f"{KEY_VARIABLE} has a character that no key has: copy the key again")
        self._optional: dict[str, Any] = {"temperature": 0, "max_tokens": max_tokens}
        self._opener = build_opener(_NoRedirects)

    def reply(self, prompt: Prompt) -> str:
        for pause in PAUSES:
            try:
                return self._request(prompt)
            except _PassingError as failure:
                sleep(min(max(pause, failure.pause), MAX_PAUSE))
        try:
            return self._request(prompt)
        except _PassingError as failure:
            raise NoReplyError(f"{failure}, on each of {len(PAUSES) + 1} tries") from None

    def _request(self, prompt: Prompt) -> str:
        body = {"model": self.name, "messages": [{"role": "user", "content": prompt.text}], **self._optional}
        headers = {"Content-Type": "application/json", "User-Agent": "webdir"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        try:
            with self._opener.open(Request(self.url, json.dumps(body).encode(), headers), timeout=TIMEOUT) as response:
                return self._content(response.read(MAX_RESPONSE_BYTES))
        except HTTPError as error:
            return self._after_refusal(error, prompt)
        except (OSError, HTTPException) as error:
            cause = error.reason if isinstance(error, URLError) else error
            raise _PassingError(f"the server did not answer ({self._shown(str(cause))})") from None

    def _content(self, body: bytes) -> str:
        try:
            choice = json.loads(body)["choices"][0]
            content, finish = choice["message"]["content"], choice.get("finish_reason")
        except (ValueError, LookupError, TypeError, RecursionError):
            said = self._shown(body.decode(errors="replace"))
            raise _PassingError(f"the server's answer is not a chat completion ({said})") from None
        if finish == "length":
            raise BadReplyError("it was cut off at the limit of its length")
        return self._without_key(content) if isinstance(content, str) else ""

    def _after_refusal(self, error: HTTPError, prompt: Prompt) -> str:
        try:
            with error:
                said = error.read(MAX_RESPONSE_BYTES).decode(errors="replace")
        except (OSError, HTTPException):
            said = ""
        status = f"HTTP {error.code} ({self._shown(said)})" if said.strip() else f"HTTP {error.code}"
        if error.code in _MAY_PASS or error.code >= HTTPStatus.INTERNAL_SERVER_ERROR:
            seconds = error.headers.get("Retry-After", "").strip()
            raise _PassingError(f"the server answered {status}", int(seconds[:9]) if seconds.isdecimal() else 0)
        if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            remedy = f"check the key in {KEY_VARIABLE}" if self._key else f"put your key in {KEY_VARIABLE}"
            raise WebdirError(f"{self.url} answered {status}: {remedy}")
        if error.code not in _ABOUT_THE_PROMPT:
            raise WebdirError(f"{self.url} answered {status}: check --model, and --url, which often ends in /v1")
        # Some models allow no temperature or no such limit, and name the parameter when they refuse it.
        refused = [name for name in self._optional if name in said]
        if not refused:
            raise NoReplyError(f"the server answered {status}; if the prompt is too long, give a smaller --context")
        del self._optional[refused[0]]
        return self._request(prompt)

    def _shown(self, said: str) -> str:
        return one_line(self._without_key(said), 200)

    def _without_key(self, said: str) -> str:
        """Servers quote a key that they refuse. Local ones take any word for a key, and such a word is no secret."""
        return said.replace(self._key, "[key]") if len(self._key) >= 8 else said


def _endpoint(base_url: str) -> str:
    """
    >>> _endpoint("http://localhost:11434/v1/")
    'http://localhost:11434/v1/chat/completions'
    """
    if "@" in base_url or "?" in base_url:
        raise WebdirError(f"--url takes no password or query: put the key in the environment, as {KEY_VARIABLE}")
    resolved = urls.resolve(base_url.strip(), base_url.strip())
    if not resolved:
        raise WebdirError(f"--url must be an address such as http://localhost:11434/v1, not {base_url!r}")
    parts = urlsplit(resolved)
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc}{path}/chat/completions"
