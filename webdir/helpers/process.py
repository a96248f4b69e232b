"""Settings of the whole process, which only our own commands may touch."""

import atexit
import ctypes
import gc
import os
import platform

OBJECTS_BETWEEN_COLLECTIONS = 20_000
M_TOP_PAD, M_MMAP_THRESHOLD, M_ARENA_MAX = -2, -3, -8
MB = 1 << 20


def never_collect_old_objects() -> None:
    """A build keeps nearly all that it makes until it ends, so going through that again and again is in vain."""
    gc.set_threshold(*gc.get_threshold()[:2], 1 << 30)


def tune_process() -> None:
    # At Python's 700, collecting garbage takes a tenth of a crawl's time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # there is no point in collecting it on the way out
    # Idle threads reserve enough address space to break `ulimit -v`: OpenBLAS some 40 MB for each core,
    # and glibc 64 MB for each thread that looks up a host.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_ARENA_MAX, 1)
        # Each page's tree would be handed back to the system, and the next one's asked for anew.
        mallopt(M_TOP_PAD, 16 * MB)
        mallopt(M_MMAP_THRESHOLD, 16 * MB)
