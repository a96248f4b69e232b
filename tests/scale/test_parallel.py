"""Work in other processes."""

import os
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

from webdir.errors import WebdirError
from webdir.helpers.parallel import in_parallel, processes_for
from webdir.helpers.user_files import read_text

pytestmark = pytest.mark.slow


def test_results_come_in_the_order_of_the_tasks():
    assert list(in_parallel(partial(pow, 2), range(20), 2)) == [2**number for number in range(20)]


def test_an_error_comes_back_as_itself(tmp_path):
    with pytest.raises(WebdirError, match=r"cannot read .*absent"):
        list(in_parallel(read_text, [Path(__file__), tmp_path / "absent"], 2))


def test_a_process_that_dies_is_one_line_with_the_remedy():
    with pytest.raises(WebdirError, match="set WEBDIR_PROCESSES lower"):
        list(in_parallel(os._exit, [1, 1], 2))


def test_a_temporary_folder_that_cannot_be_written_is_one_line_with_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "absent"))
    with pytest.raises(WebdirError, match=r"cannot write a temporary file .* TMPDIR"):
        list(in_parallel(abs, [1, 2], 2))


def test_small_work_starts_no_process_unless_the_user_asks(monkeypatch):
    monkeypatch.setattr("loky.cpu_count", lambda: 8)
    chosen = [processes_for(pages, 5000, asked=0) for pages in (2000, 10_000, 1_000_000)]
    assert chosen == [1, 2, 8]
    assert processes_for(2000, 5000, asked=3) == 3


def test_a_script_is_not_run_again_and_its_processes_end_when_it_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    script = tmp_path / "script.py"
    script.write_text(
        "import time\n"
        "from webdir.helpers.parallel import in_parallel\n"
        "print('begun', flush=True)\n"
        "for _ in in_parallel(time.sleep, [0, 600, 600], 2):\n"
        "    print('working', flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert [process.stdout.readline() for _ in range(2)] == [b"begun\n", b"working\n"]
        children = psutil.Process(process.pid).children()
        process.kill()
    assert len(children) >= 2
    deadline = time.monotonic() + 60
    while any(map(is_alive, children)):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert list(tmp_path.iterdir()) == [script]


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
