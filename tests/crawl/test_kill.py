"""A process that is killed leaves a whole directory, and the same command then ends as if it had not been."""

import os
import re
import shutil
import signal
from collections import Counter

import pytest

from tests.support import Project, SiteServer, files_in, html, redirect
from tests.support.commands import HURRY

TOPICS = ("Registration", "Program", "Venue", "Committee", "Sponsors", "Contact")

# Installed as sitecustomize: the process kills itself at the nth audit event of a kind whose argument has a text.
KILLER = """
import os, signal, sys
kind, text, nth = os.environ["KILL_AT"].split(",")
left = int(nth)
def hook(event, arguments):
    global left
    if event == kind and text in str(arguments[0]) and (left := left - 1) == 0:
        os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(hook)
"""


def routes(topics):
    pages = {}
    for site in "abc":
        pages[f"/{site}/"] = html(f"Meeting {site}", *((topic, topic) for topic in topics), "gone")
        for topic in topics:
            pages[f"/{site}/{topic}"] = redirect(f"{topic}/")
            pages[f"/{site}/{topic}/"] = html(topic, ("more", f"More on {topic}"), body=f"<p>{topic} of {site}</p>")
            pages[f"/{site}/{topic}/more"] = html(f"More on {topic}")
    return pages


def timeless(files):
    """The ids and times of changes are those of the crawl that found them, and a feed is in the order of the times."""
    of_the_crawl = rb"<(id|updated|published)>.*?</\1>|[0-9a-f]{12,32}"
    files = {name: re.sub(of_the_crawl, b"", data) if "changes" in name else data for name, data in files.items()}
    return {name: sorted(re.split(b"</?entry>", data)) if "changes" in name else data for name, data in files.items()}


class Months:
    """Last month's project, and what an unbroken crawl of this month's sites makes of it."""

    def __init__(self, server, folder):
        self.server, self.sites = server, ",".join(server.url(f"/{site}/") for site in "abc")
        self.last, unbroken = Project(folder / "last"), Project(folder / "unbroken")
        self.last.folder.mkdir()
        self.last.crawl(self.sites).check()
        server.routes = routes(TOPICS)
        self.copy_to(unbroken).crawl(self.sites).check()
        self.old, self.new, self.paths = files_in(self.last.output), files_in(unbroken.output), server.paths()
        assert self.old != self.new

    def copy_to(self, project):
        shutil.copytree(self.last.folder, project.folder, dirs_exist_ok=True)
        self.server.requests.clear()
        return project

    def check_recovery(self, project, fetched_twice):
        assert timeless(files_in(project.output)) in (timeless(self.old), timeless(self.new))
        project.crawl(self.sites).check()
        assert timeless(files_in(project.output)) == timeless(self.new)
        assert (Counter(self.server.paths()) - Counter(self.paths)).total() <= fetched_twice


@pytest.fixture(scope="module")
def months(tmp_path_factory):
    with SiteServer(routes(TOPICS[:3])) as server:
        yield Months(server, tmp_path_factory.mktemp("months"))


@pytest.mark.parametrize(
    ("path", "how"), [("/a/", signal.SIGKILL), ("/c/Contact/more", signal.SIGKILL), ("/b/Venue/", signal.SIGINT)]
)
def test_stopped_while_crawling(months, project, monkeypatch, path, how):
    page = months.server.routes[path]
    with months.copy_to(project).start("webdir", "crawl", months.sites, *HURRY) as process:
        monkeypatch.setitem(months.server.routes, path, lambda request: process.send_signal(how) or page)
        _, stderr = process.communicate()
    monkeypatch.undo()
    assert process.returncode != 0
    assert how == signal.SIGKILL or "the same command resumes it" in stderr
    assert files_in(project.output) == months.old
    months.check_recovery(project, fetched_twice=9)


@pytest.mark.parametrize(
    "moment",
    [
        pytest.param("sqlite3.connect,crawl.sqlite,2", id="as the build begins"),
        pytest.param("open,directory.csv,1", id="while the new folder is written"),
        pytest.param("shutil.rmtree,site,1", id="while the old folder is removed"),
    ],
)
def test_killed_after_crawling(months, project, moment):
    path = [str(project.write("hook/sitecustomize.py", KILLER).parent), *filter(None, [os.getenv("PYTHONPATH")])]
    env = project.env | {"PYTHONPATH": os.pathsep.join(path), "KILL_AT": moment}
    assert months.copy_to(project).crawl(months.sites, env=env).code == -signal.SIGKILL
    assert sorted(months.server.paths()) == sorted(months.paths)
    months.check_recovery(project, fetched_twice=0)
