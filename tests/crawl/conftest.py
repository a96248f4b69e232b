import json
import ssl
from dataclasses import dataclass

import pytest
import trustme

from tests.crawl.offline import Web, conference
from tests.support import Project, Result, SiteServer


@dataclass
class Crawl:
    """One `webdir crawl` of many made-up hosts, which many tests then look at."""

    project: Project
    server: SiteServer
    result: Result

    def __post_init__(self):
        self.sites = self.project.crawled()
        feed = (self.project.folder / "pages.jsonl").read_text(encoding="utf-8")
        self.items = [json.loads(line) for line in feed.splitlines()]

    def titles(self, site):
        return sorted(item["title"] for item in self.items if item["site"] == site)

    def asked(self, host):
        return self.server.paths(f"http://{host}/")

    def verdict(self, site):
        return self.sites[site].latest.outcome, self.sites[site].latest.note

    def cause(self, site):
        """The outcome, and the note without its remedy."""
        outcome, note = self.verdict(site)
        return outcome, note.partition("; ")[0]

    def errors(self, site):
        return {fetch.url.split("/", 3)[3]: fetch.error for fetch in self.sites[site].fetches if fetch.error}


@pytest.fixture(scope="module")
def crawl_web(tmp_path_factory):
    """`crawl_web(routes, toml)` crawls through a proxy, whose certificate is good for the hosts in `secure`."""

    def crawl(routes, sites, secure=("unused.test",), **settings):
        project, authority = Project(tmp_path_factory.mktemp("crawl")), trustme.CA()
        project.env["SSL_CERT_FILE"] = str(project.write("ca.pem", authority.cert_pem.bytes().decode()))
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(*secure).configure_cert(tls)
        feeds = json.dumps({"pages.jsonl": {"format": "jsonl"}})
        with SiteServer(routes, tls) as server:
            project.proxy(server).write("sites.toml", sites)
            return Crawl(project, server, project.crawl("sites.toml", FEEDS=feeds, **settings).check())

    return crawl


@pytest.fixture
def offline(tmp_path):
    """A small conference at `START`, crawled without a network."""
    return Web(tmp_path / "crawl.sqlite", conference())
