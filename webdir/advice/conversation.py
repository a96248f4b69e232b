"""What every kind of request shares: prompts and their size, replies and how they fail."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import Template
from typing import Any, Protocol, TypeVar

from webdir.errors import WebdirError
from webdir.helpers.messages import counted

LEAST_CONTEXT = 4_000
MAX_REPLY_LENGTH = 200_000

Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Prompt:
    subject: str
    """What it is about, in a few words that can begin a file's name."""
    text: str


class BadReplyError(Exception):
    """The reply cannot be used. The message tells the model why, and quotes at most a few words of it."""


class NoReplyError(Exception):
    """The server did not answer, though it was given several tries."""


class AwaitingReplyError(Exception):
    """The prompt has been left for someone to answer."""


class Model(Protocol):
    name: str

    def reply(self, prompt: Prompt) -> str:
        """Raises any of the three errors above, or WebdirError where it is useless to ask again."""


@dataclass(frozen=True, slots=True)
class Context:
    """How many tokens the model can hold, prompt and reply together."""

    tokens: int = 64_000

    def __post_init__(self) -> None:
        if self.tokens < LEAST_CONTEXT:
            raise WebdirError(f"--context must be at least {LEAST_CONTEXT} tokens, not {self.tokens}")

    @property
    def for_reply(self) -> int:
        return self.tokens // 4

    def holds(self, prompt: str, share: float = 1) -> bool:
        """Whether it takes at most that share of the room for a prompt."""
        return estimated_tokens(prompt) <= (self.tokens - self.for_reply) * share


def estimated_tokens(text: str) -> int:
    """Tokenizers differ. Lines of labels and addresses take about three bytes a token, in any script."""
    return len(text.encode()) // 3 + 1


def size_in_words(tokens: Sequence[int]) -> str:
    """
    >>> size_in_words([1234, 2000])
    '2 requests, about 3,200 tokens'
    """
    return f"{counted(len(tokens), 'request')}, about {round(sum(tokens), -2):,} tokens"


def filled_prompt(name: str, **values: object) -> str:
    return _template(name).substitute(values)


@cache
def _template(name: str) -> Template:
    return Template(files("webdir.advice").joinpath("prompts", f"{name}.txt").read_text(encoding="utf-8"))


def json_value(reply: str, key: str, kind: type[Result]) -> Result:
    """The value of the reply's `{"key": ...}`. Models wrap it in prose and fences, and may think aloud before it.

    >>> json_value('Perhaps {"pages": []}? No:\\n```json\\n{"pages": ["P1"]}\\n```', "pages", list)
    ['P1']
    """
    if len(reply) > MAX_REPLY_LENGTH:
        raise BadReplyError(f"it is longer than {MAX_REPLY_LENGTH:,} characters")
    starts = list(re.finditer(rf'"{key}"\s*:\s*', reply))
    if not starts:
        raise BadReplyError(f'it has no JSON object with the key "{key}"')
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(reply, starts[-1].end())
    except (ValueError, RecursionError) as error:
        raise BadReplyError("it is cut off, or is not valid JSON") from error
    if not isinstance(value, kind):
        raise BadReplyError(f'"{key}" is not {"a list" if kind is list else "an object"}')
    return value


def texts(value: Any, what: str) -> list[str]:
    """A list of strings from a reply, in which one string or null may stand for a list."""
    values = [value] if isinstance(value, str) else value or []
    if not isinstance(values, list) or not all(isinstance(item, str) for item in values):
        raise BadReplyError(f"{what} is not a list of strings")
    return [item.strip() for item in values if item.strip()]


def quoted(text: str) -> str:
    """A few words of a reply, safe to print and to send back."""
    return repr(text[:50])
