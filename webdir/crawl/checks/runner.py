"""Running a site's checks in turn. While the first waits for the answer to a probe, the others wait for it."""

from collections import deque

from webdir.crawl.checks import Check, Probe
from webdir.crawl.responses import Answer


class CheckRunner:
    def __init__(self) -> None:
        self._checks: deque[Check[None]] = deque()
        self._unsent_probe: Probe | None = None

    @property
    def is_waiting(self) -> bool:
        return bool(self._checks)

    def add(self, check: Check[None]) -> None:
        self._checks.append(check)
        if len(self._checks) == 1:
            self.resume(None)

    def take_probe(self) -> Probe | None:
        """The probe that is waited for, unless it has been taken already."""
        probe, self._unsent_probe = self._unsent_probe, None
        return probe

    def resume(self, answer: Answer | None) -> None:
        """Go on until a check needs a probe. `answer` is that to the last probe."""
        while self._checks:
            try:
                self._unsent_probe = self._checks[0].send(answer) if answer else next(self._checks[0])
                return
            except StopIteration:
                self._checks.popleft()
                answer = None
