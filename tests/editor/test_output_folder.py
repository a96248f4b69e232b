"""Publishing is all or nothing."""

import errno
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from webdir.errors import WebdirError
from webdir.publish import output_folder as module
from webdir.publish.output_folder import OutputFolder

OLD = {"index.html": "old", "folders/a.html": "old", "gone/b.html": "old", "left/c.html": "old"}
NEW = {"index.html": "new", "folders/a.html": "new", "fresh/d.html": "new"}
USERS = {"CNAME": "example.org", ".git/objects/ab/cd": "blob", "folders/mine.txt": "mine", "left/mine.txt": "mine"}
CHANGES = {"os.mkdir", "os.link", "os.rename", "os.remove", "os.rmdir", "shutil.copyfile", "ctypes.dlopen"}
"""The audit events that come before a change on disk. The last comes before an exchange."""
IS_ATOMIC = sys.platform in ("linux", "darwin")

forks = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def read(folder):
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_text() for name, path in files.items() if not name.startswith(".webdir/")}


def publish(path, files):
    output = OutputFolder(path)
    output.recover()
    output.check()
    with output.locked(), output.replacing() as draft:
        write(draft, files)


def publish_with_fault(path, step, fault):
    """In a child process, call `fault` before the given file operation. The exit code is 0 if there were fewer."""
    if (child := os.fork()) == 0:
        steps, code = count(), 9
        try:
            sys.addaudithook(lambda event, _: event in CHANGES and next(steps) == step and fault())
            publish(path, NEW)
            code = 0 if next(steps) <= step else 1
        except WebdirError as error:
            code = 2 if "No space left on device" in str(error) else 9
        finally:
            os._exit(code)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def kill():
    signal.raise_signal(signal.SIGKILL)


def fill_disk():
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def unsupported(*arguments, **options):
    raise OSError(errno.EINVAL, "not supported")


@pytest.fixture(params=["exchange", "no exchange", "no links", "mount point"])
def system(request, monkeypatch):
    if request.param == "no exchange":
        monkeypatch.setattr(module, "exchange", unsupported)
    elif request.param == "no links":
        monkeypatch.setattr(os, "link", unsupported)
    elif request.param == "mount point":
        monkeypatch.setattr(os.path, "ismount", lambda path: True)
    return request.param


@pytest.fixture
def site(tmp_path):
    publish(tmp_path / "site", OLD)
    write(tmp_path / "site", USERS)
    return tmp_path / "site"


def test_our_files_are_replaced_and_the_users_stay(system, site):
    (site / "empty").mkdir()
    (site / "link").symlink_to("nowhere")
    site.chmod(0o750)
    before = site.stat()
    publish(site, NEW)
    assert read(site) == NEW | USERS
    assert (site / "empty").is_dir() and (site / "link").is_symlink() and not (site / "gone").exists()
    assert (site.stat().st_ino, site.stat().st_mode) == (before.st_ino, before.st_mode)


@forks
@pytest.mark.parametrize("fault", [kill, fill_disk])
def test_a_fault_at_any_step_leaves_the_old_folder_or_the_new(system, fault, tmp_path):
    seen = []
    for step in count():
        publish(site := tmp_path / str(step) / "site", OLD)
        write(site, USERS)
        code = publish_with_fault(site, step, fault)
        assert code in ((-signal.SIGKILL, 0) if fault is kill else (2, 1, 0)), step
        if system != "exchange" or not IS_ATOMIC:
            OutputFolder(site).recover()
        seen.append(read(site))
        assert seen[-1] in (OLD | USERS, NEW | USERS), step
        if system == "exchange" and fault is fill_disk and IS_ATOMIC:
            assert (seen[-1] == OLD | USERS) == (code == 2), "the error says truly whether it was published"
        publish(site, {"index.html": "next"})
        assert read(site) == {"index.html": "next"} | USERS, step
        if code == 0:
            break
    assert OLD | USERS in seen and seen[-1] == NEW | USERS


@forks
def test_a_killed_first_build_leaves_nothing_or_everything(system, tmp_path):
    for step in count():
        (site := tmp_path / str(step)).mkdir()
        code = publish_with_fault(site, step, kill)
        OutputFolder(site).recover()
        assert read(site) in ({}, NEW), step
        publish(site, OLD)
        assert read(site) == OLD
        if code == 0:
            break


def test_a_failed_build_changes_nothing(site):
    output = OutputFolder(site)
    with pytest.raises(ZeroDivisionError), output.locked(), output.replacing() as draft:
        write(draft, NEW)
        raise ZeroDivisionError
    assert read(site) == OLD | USERS
    assert not draft.exists()


def test_jobs_on_one_folder_take_turns(site):
    def job(number):
        publish(site, {"index.html": str(number), f"only/{number}.html": str(number)})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(job, range(8)))
    last = read(site)["index.html"]
    assert read(site) == {"index.html": last, f"only/{last}.html": last} | USERS


def test_a_job_that_waits_too_long_says_so(site, monkeypatch):
    monkeypatch.setattr(module, "LOCK_WAIT_SECONDS", 0)
    with OutputFolder(site).locked(), pytest.raises(WebdirError, match="another job"):
        publish(site, NEW)


@pytest.mark.parametrize("name", ["index.html", ".git/HEAD", "directory.json"])
def test_someone_elses_folder_is_refused(tmp_path, name):
    write(tmp_path / "site", {name: "theirs"})
    with pytest.raises(WebdirError, match="did not write"):
        publish(tmp_path / "site", NEW)
    assert read(tmp_path) == {f"site/{name}": "theirs"}


def test_a_folder_is_handed_over_by_making_the_state_folder(tmp_path):
    write(tmp_path / "site", USERS)
    (tmp_path / "site/.webdir").mkdir()
    publish(tmp_path / "site", NEW)
    assert read(tmp_path / "site") == NEW | USERS


@pytest.mark.parametrize("name", ["fresh/d.html", "fresh", "fresh/d.html/inner"])
def test_a_users_file_is_never_overwritten(site, name):
    write(site, {name: "mine"})
    with pytest.raises(WebdirError, match=r"fresh.* is not webdir's"):
        publish(site, NEW)
    assert read(site) == OLD | USERS | {name: "mine"}


def test_nothing_is_removed_through_a_symbolic_link(site, tmp_path):
    (site / "gone").rename(tmp_path / "elsewhere")
    (site / "gone").symlink_to(tmp_path / "elsewhere")
    publish(site, NEW)
    assert read(tmp_path / "elsewhere") == {"b.html": "old"}


def test_a_symbolic_link_stays_one(site, tmp_path):
    (tmp_path / "link").symlink_to(site)
    publish(tmp_path / "link", NEW)
    assert (tmp_path / "link").is_symlink() and read(site) == NEW | USERS


def test_the_current_folder_is_still_current(site, monkeypatch):
    monkeypatch.chdir(site)
    publish(here := type(site)(), NEW)
    assert read(here) == NEW | USERS


@pytest.mark.parametrize("output", ["file", "file/site"])
def test_a_file_is_no_output_folder(tmp_path, output):
    write(tmp_path, {"file": "text"})
    with pytest.raises(WebdirError, match="Not a directory"):
        OutputFolder(tmp_path / output).check()
