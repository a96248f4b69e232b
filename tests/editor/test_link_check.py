"""`webdir check`, and what the report makes of it."""

import asyncio
import socket

import pytest
from scrapy import Request
from scrapy.exceptions import IgnoreRequest

from tests.support import Reply, html, redirect, write_store
from webdir import build
from webdir.crawl.link_check import PublicHostsMiddleware, doubting_our_network
from webdir.directory.curation.file_format import lines
from webdir.directory.model import Entry, Folder
from webdir.errors import WebdirError
from webdir.publish.checked_links import LinkResult, LinkState

PDF = {"Content-Type": "application/pdf"}


def test_published_links_are_checked_politely_and_the_dead_ones_reported(desk, project, serve, monkeypatch):
    site = serve({"/big.pdf": Reply(b"%PDF-" + bytes(11 << 20), headers=PDF)})
    other = serve(
        {
            "/robots.txt": "User-agent: *\nDisallow: /private",
            "/old": redirect("/new"),
            "/new": "Here",
            "/lost": redirect("/nowhere"),
            "/sly": redirect("/private/too"),
            "/loop": redirect("/loop"),
            "/members": Reply(status=403),
        }
    )
    outside = [other.url(path) for path in ("/old#top", "/old#end", "/lost", "/private", "/sly", "/loop", "/members")]
    documents = [site.url("/big.pdf"), site.url("/gone.pdf")]
    entries = [Entry(site.url("/"), site.host, "Home")]
    entries += [Entry(url, site.host, url.rpartition("/")[2], "external") for url in outside]
    entries += [Entry(url, site.host, url.rpartition("/")[2], "document") for url in documents]
    monkeypatch.setattr(build, "draft_folders", lambda *_: [Folder("Links", entries=entries)])
    write_store(desk.store, {site.url("/"): {"": html("Home", *outside, *documents)}})
    own_link = lines("link", url=site.url("/typo"), title="Mine", folders="links")
    desk.build(own_link)
    files = desk.files()

    hurry = ("-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0")
    said = project.webdir("check", "-o", desk.output, *hurry).check().stdout
    assert said.endswith("Working: 2. Dead: 3. Could not tell: 4.\n")
    assert f"Could not tell: {other.url('/private')} (forbidden by robots.txt)" in said
    assert sorted(site.paths()) == ["/big.pdf", "/gone.pdf", "/typo"]
    assert other.paths().count("/old") == 1 and not any("private" in path for path in other.paths())
    assert all(request.headers["User-Agent"].startswith("webdir/") for request in other.requests)
    assert desk.files() == files

    desk.build()
    lost, gone, mine = desk.findings("dead")
    assert lost[0].startswith("Links: lost") and "HTTP 404" in gone[0] and "[[link]]" in mine[0]
    desk.build(own_link + lost[1]["Take it out"] + gone[1]["Take it out"])
    assert desk.findings("dead") == [mine]


def test_a_damaged_result_is_not_taken_for_a_clean_one(desk):
    desk.crawl(a={"faq": "FAQ"})
    desk.output.with_name("site-links.json").write_text("{")
    with pytest.raises(WebdirError, match=r"site-links\.json is damaged: delete it"):
        desk.build()


def test_an_unknown_host_is_dead_only_if_another_has_answered():
    results = {"http://a.test/": LinkResult(LinkState.DEAD, "host not found")}
    assert doubting_our_network(results)["http://a.test/"].state is LinkState.UNKNOWN
    results["http://b.test/"] = LinkResult(LinkState.WORKS)
    assert doubting_our_network(results) == results


def test_a_host_with_a_private_address_is_not_asked(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port: [(0, 0, 0, "", ("127.0.0.1", 0))])
    with pytest.raises(IgnoreRequest, match="private network"):
        asyncio.run(PublicHostsMiddleware().process_request(Request("http://a.test/")))
