"""Putting requests to a model: trying again, saying what failed, and saving what did not."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Protocol, TypeVar

from webdir.advice.conversation import AwaitingReplyError, BadReplyError, Model, NoReplyError, Prompt
from webdir.errors import WebdirError

MAX_REPLIES = 3
MAX_SILENCES = 3
"""After so many requests in a row without an answer, the server is taken to be down."""
SAVE_EVERY = 5
"""Seconds."""

Result = TypeVar("Result", covariant=True)


class Request(Protocol[Result]):
    @property
    def prompt(self) -> Prompt: ...

    def read(self, reply: str) -> Result:
        """Raises BadReplyError."""


class Asker:
    def __init__(self, model: Model, say: Callable[[str], None], save: Callable[[], None]) -> None:
        self.model, self.say, self._save = model, say, save
        self.failures: list[str] = []
        self.is_awaiting_replies = False
        self._silences = 0
        self._saved_at = monotonic()

    def ask(self, request: Request[Result]) -> Result:
        """What is read from the first reply that can be used. Each further try tells the model what was wrong."""
        first = prompt = request.prompt
        for attempt in range(2, MAX_REPLIES + 1):
            try:
                return request.read(self.model.reply(prompt))
            except BadReplyError as fault:
                self.say(f"Asking again ({first.subject}), since the reply could not be used: {fault}")
                complaint = f"This is try {attempt}. Your last reply could not be used: {fault}. Reply again in full."
                prompt = Prompt(f"{first.subject} try {attempt}", f"{first.text}\n{complaint}\n")
        return request.read(self.model.reply(prompt))

    def ask_all(self, requests: Sequence[Request[Result]]) -> list[Result]:
        """An exchange gets all their prompts in one run, not one in each."""
        results = []
        for request in requests:
            with suppress(AwaitingReplyError):
                results.append(self.ask(request))
        if len(results) < len(requests):
            raise AwaitingReplyError
        return results

    @contextmanager
    def attempt(self, consequence: str) -> Iterator[None]:
        """A failure in the block is said at once, and the run goes on unless the server seems to be down."""
        earlier_silences, self._silences = self._silences, 0
        try:
            yield
        except AwaitingReplyError:
            self.is_awaiting_replies = True
        except BadReplyError as fault:
            self._fail(f"{consequence}: none of {MAX_REPLIES} replies could be used (the last: {fault})")
        except NoReplyError as fault:
            self._silences = earlier_silences + 1
            self._fail(f"{consequence}: {fault}")
        if self._silences >= MAX_SILENCES:
            raise WebdirError(
                f"stopped, since {MAX_SILENCES} requests in a row got no answer. The sites not yet asked about "
                "stay as they were; run the same command again to go on"
            )
        if monotonic() - self._saved_at > SAVE_EVERY:
            self._save()
            self._saved_at = monotonic()

    def _fail(self, message: str) -> None:
        self.failures.append(message)
        self.say(message)
