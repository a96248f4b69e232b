"""A bound on the time that one page may take. All sites share a thread, so a slow page would hold up every one."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OverBudgetError(Exception):
    pass


@contextmanager
def cpu_budget(seconds: float) -> Iterator[None]:
    """Interrupts the block after that much CPU time. It needs a signal, so on Windows or in a thread it cannot."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _interrupt(*_: object) -> None:
    raise OverBudgetError
