"""A bound on the time that one page may take. All sites share a thread, so a slow page would hold up every one.

It needs a signal handler, which belongs to the whole process. So only webdir's own `crawl` command turns it on.
"""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class OverBudgetError(Exception):
    pass


@contextmanager
def enforcing_budgets() -> Iterator[None]:
    """Within this block, `cpu_budget` interrupts. Windows and threads have no such signal."""
    if not _has_signal():
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGVTALRM, previous)


@contextmanager
def cpu_budget(seconds: float) -> Iterator[None]:
    """Raises OverBudgetError in the block after that much CPU time, where budgets are enforced."""
    if not _has_signal() or signal.getsignal(signal.SIGVTALRM) is not _interrupt:
        yield
        return
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _has_signal() -> bool:
    return sys.platform != "win32" and threading.current_thread() is threading.main_thread()


def _interrupt(*_: object) -> None:
    raise OverBudgetError
