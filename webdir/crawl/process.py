"""Settings of the whole process, which only our own `crawl` command may touch."""

import ctypes
import gc
import os
import platform

OBJECTS_BETWEEN_COLLECTIONS = 20_000
M_ARENA_MAX = -8


def tune_process() -> None:
    # At Python's 700, collecting garbage takes a tenth of a crawl's time.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Idle threads reserve enough address space to break `ulimit -v`: OpenBLAS some 40 MB for each core,
    # and glibc 64 MB for each thread that looks up a host.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
