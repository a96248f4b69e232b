"""speed_meter.py RESULT COMMAND...: run the command, and write its seconds and bytes of memory to RESULT.

It is a process of its own so that it counts neither the server nor the benchmark, whose memory a child starts with.
"""

import json
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

SECONDS_BETWEEN_SAMPLES = 0.2


def resident_bytes(process: psutil.Process) -> int:
    """Of it and all that it has started. Memory that they share counts once for each."""
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total


def main() -> int:
    started = time.monotonic()
    process = psutil.Popen(sys.argv[2:])
    together = 0
    while process.poll() is None:
        together = max(together, resident_bytes(process))
        time.sleep(SECONDS_BETWEEN_SAMPLES)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = {"cpu": usage.ru_utime + usage.ru_stime, "wall": time.monotonic() - started}
    Path(sys.argv[1]).write_text(json.dumps(cost | {"largest": largest, "together": max(together, largest)}))
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
