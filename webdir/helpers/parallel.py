"""Doing one job for many tasks, on several cores."""

import os
import pickle
import shutil
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import ExitStack
from multiprocessing import current_process
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from webdir.errors import WebdirError
from webdir.helpers.process import tune_process

Task = TypeVar("Task")
Result = TypeVar("Result")

TASKS_AHEAD = 3
"""For each process. More would keep more results waiting in memory."""

_job: Callable[[Any], Any]


def in_parallel(job: Callable[[Task], Result], tasks: Sequence[Task], processes: int) -> Iterator[Result]:
    """Like `map`. The job is pickled and sent to each process once, so it may carry what all tasks need."""
    processes = min(processes, len(tasks))
    # A daemon, such as a worker of a task queue, may start no process.
    if processes < 2 or current_process().daemon:
        yield from map(job, tasks)
        return

    with ExitStack() as stack:
        # The job goes through a file, since a pool keeps a copy of its arguments in every process.
        try:
            job_file = Path(stack.enter_context(TemporaryDirectory(prefix="webdir-")), "job")
            with job_file.open("wb") as file:
                pickle.dump(job, file)
        except OSError as error:
            raise WebdirError(
                f"cannot write a temporary file ({error.strerror or error}): "
                "name another folder in TMPDIR, or set WEBDIR_PROCESSES to 1"
            ) from error
        yield from _in_pool(job_file, tasks, processes)


def _in_pool(job_file: Path, tasks: Sequence[object], processes: int) -> Iterator[Any]:
    # The standard library's pool would run the user's main script again in each process, or fork Scrapy's threads.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(processes, initializer=_begin, initargs=(job_file, os.getpid()))
    waiting: deque[Future[Any]] = deque()
    try:
        for task in tasks:
            waiting.append(pool.submit(_do, task))
            if len(waiting) >= TASKS_AHEAD * processes:
                yield waiting.popleft().result()
        while waiting:
            yield waiting[0].result()
            waiting.popleft()
    except BrokenExecutor as error:
        raise WebdirError(
            f"one of the build's {processes} processes was ended, perhaps for want of memory: "
            "set WEBDIR_PROCESSES lower"
        ) from error
    finally:
        pool.shutdown(kill_workers=bool(waiting))


def processes_for(work: int, per_process: int, asked: int) -> int:
    """As many as the user has `asked` for. By default one for each core, while each has enough work to be worth it."""
    if asked or work < 2 * per_process:
        return asked or 1
    from loky import cpu_count  # in a container it may be fewer than the machine has

    return min(int(cpu_count()), work // per_process)


def _begin(job_file: Path, parent: int) -> None:
    global _job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches every process, and the parent ends the others
    threading.Thread(target=_end_with, args=(parent, job_file), daemon=True).start()
    tune_process()
    with job_file.open("rb") as file:
        _job = pickle.load(file)


def _end_with(parent: int, job_file: Path) -> None:
    """A parent that is killed cannot end its processes, and they would wait for tasks for ever."""
    import psutil

    while psutil.pid_exists(parent):
        time.sleep(1)
    shutil.rmtree(job_file.parent, ignore_errors=True)
    os._exit(1)


def _do(task: object) -> object:
    return _job(task)
