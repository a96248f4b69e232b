"""Deploying to a real Scrapyd with scrapyd-client, as docs/deployment.md describes."""

import json
import shutil
import subprocess
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support import Project, need_module
from tests.support.commands import REPOSITORY
from tests.support.system import free_port, service, wait_for


class Scrapyd:
    def __init__(self, home, port):
        self.home, self.url = home, f"http://127.0.0.1:{port}/"

    def call(self, action, **form):
        data = urlencode(form, doseq=True).encode() if form else None
        with build_opener(ProxyHandler({})).open(self.url + action, data) as response:
            return json.load(response)

    def deploy(self, project, name):
        config = project.folder / "scrapy.cfg"
        config.write_text(config.read_text() + f"\n[deploy:test]\nurl = {self.url}\nproject = {name}\n")
        assert '"spiders": ' in project.run("scrapyd-deploy", "test").check().stdout

    def schedule(self, name, sites, **settings):
        pairs = [f"{setting}={value}" for setting, value in settings.items()]
        return self.call("schedule.json", project=name, spider="directory", sites=sites, setting=pairs)["jobid"]

    def log(self, name, job):
        """Waits for the job to end."""
        wait_for(lambda: self.call(f"status.json?job={job}")["currstate"] == "finished")
        return (self.home.folder / "logs" / name / "directory" / f"{job}.log").read_text()


@pytest.fixture(scope="module")
def scrapyd(tmp_path_factory):
    need_module("scrapyd")
    need_module("scrapyd_client")
    home, port = Project(tmp_path_factory.mktemp("scrapyd")), free_port()
    home.write("scrapyd.conf", f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\n")
    with service(home.start("scrapyd", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), port):
        yield Scrapyd(home, port)


def test_from_this_repository(scrapyd, project, meetings):
    # A copy, since building the egg litters, and with a mark by which to know that the egg is what runs.
    for name in ("webdir", "spiders", "pipelines", "templates"):
        shutil.copytree(REPOSITORY / name, project.folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("scrapy.cfg", "setup.py", "pyproject.toml", "README.md"):
        shutil.copy(REPOSITORY / name, project.folder)
    project.write("webdir/settings.py", (REPOSITORY / "webdir/settings.py").read_text() + 'USER_AGENT = "egg"\n')
    scrapyd.deploy(project, "webdir")

    places = {"WEBDIR_STORE": project.store, "WEBDIR_OUTPUT": project.output}
    job = scrapyd.schedule("webdir", meetings.sites, **places, DOWNLOAD_DELAY=0, AUTOTHROTTLE_ENABLED=0)
    assert "Published" in scrapyd.log("webdir", job)
    assert {request.headers["User-Agent"] for request in meetings.requests} == {"egg"}
    assert "Venue" in (project.output / "index.html").read_text()


@pytest.fixture
def deployed_host(scrapyd, host):
    settings = host.folder / "shop/settings.py"
    settings.write_text(settings.read_text() + 'SPIDER_MODULES += ["webdir.spiders"]\n')
    scrapyd.deploy(host, "shop")
    return host


def test_a_job_as_a_worker(redis_url, scrapyd, deployed_host, meetings):
    host = deployed_host
    host.webdir("queue", meetings.sites, "-s", f"REDIS_URL={redis_url}").check()
    settings = {"WEBDIR_STORE": host.store, "WEBDIR_OUTPUT": host.output, "REDIS_URL": redis_url, "LOG_LEVEL": "INFO"}
    job = scrapyd.schedule("shop", meetings.sites, WEBDIR_WORKER=1, **settings)
    assert "Crawled 4 sites, 16 pages" in scrapyd.log("shop", job)
    assert not host.output.exists()


def test_from_a_host_project_where_a_second_job_on_the_store_is_refused(scrapyd, deployed_host, meetings):
    host = deployed_host
    places, home, refusals = {"WEBDIR_STORE": host.store, "WEBDIR_OUTPUT": host.output}, meetings.routes["/a/"], []

    def meanwhile(request):
        refusals.append(scrapyd.log("shop", scrapyd.schedule("shop", meetings.sites, **places)))
        return home

    meetings.routes["/a/"] = meanwhile
    scrapyd.log("shop", scrapyd.schedule("shop", meetings.sites, **places, DOWNLOAD_TIMEOUT=120))
    [refusal] = refusals
    assert "another crawl is writing to it" in refusal
    assert len(refusal.splitlines()) == 1
    assert [len(crawl.pages) for crawl in host.crawled().values()] == [4] * 4
    assert "Venue" in (host.output / "index.html").read_text()
