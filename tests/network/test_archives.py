"""`--archive`, on files that wget wrote from a site on loopback, and on records that other archivers write."""

import gzip
import random
import subprocess
import zipfile
from io import BytesIO

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from tests.support import Reply, SiteServer, find_program, html, redirect
from webdir.crawl.archives.capture import Capture
from webdir.crawl.middlewares.archive import Archives
from webdir.errors import WebdirError

LINKS = ("/team/", "/venue", "/p.php?id=1&amp;x=a%2Fb", "/研究 x.html", "/?page_id=2", "/old", "/gone", "/cfp.pdf")
ROUTES = {
    "/": html("Home", *LINKS, "/private/"),
    "/robots.txt": Reply(
        "User-agent: webdir\nDisallow: /private\nCrawl-delay: 900", 200, {"Content-Type": "text/plain"}
    ),
    "/team/": html("Team", "ann.html"),
    "/team/ann.html": html("Ann", "/"),
    "/venue": html("Venue", "/"),
    "/p.php?id=1&x=a%2Fb": html("Program"),
    "/%E7%A0%94%E7%A9%B6%20x.html": html("研究"),
    "/?page_id=2": html("Second"),
    "/old": redirect("/new.html"),
    "/new.html": html("New"),
    "/private/": html("Private"),
    "/cfp.pdf": Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}),
}
TITLES = ["Ann", "Home", "New", "Program", "Second", "Team", "Venue", "研究"]
WGET = {
    "warc": ["--warc-file=saved", "--delete-after"],
    "plain-warc": ["--warc-file=saved", "--no-warc-compression", "--delete-after"],
    "wacz": ["--warc-file=saved", "--delete-after"],
    "packed-wacz": ["--warc-file=saved", "--no-warc-compression", "--delete-after"],
    "mirror": [],
    "converted": ["--adjust-extension", "--convert-links"],
    "backed-up": ["--adjust-extension", "--convert-links", "--backup-converted"],
    "windows": ["--restrict-file-names=windows", "--adjust-extension", "--convert-links"],
}


def save(kind, server, folder):
    folder.mkdir()
    command = [find_program("wget"), "--no-config", "--no-proxy", "-e", "robots=off", "--mirror", *WGET[kind]]
    subprocess.run([*command, server.url(), server.url("/robots.txt")], cwd=folder, capture_output=True)
    if not kind.endswith(("warc", "wacz")):
        return folder
    [warc] = folder.glob("saved.*")
    if kind.endswith("warc"):
        return warc
    method = zipfile.ZIP_STORED if kind == "wacz" else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(folder / "saved.wacz", "w", method) as package:
        package.writestr("datapackage.json", "{}")
        package.write(warc, f"archive/{warc.name}")
    return folder / "saved.wacz"


@pytest.fixture(scope="module")
def from_wget(new_project):
    """One crawl of all kinds of archive, each of a server of its own, at the default, polite settings."""
    project, flags = new_project(), []
    servers = {kind: SiteServer(ROUTES).__enter__() for kind in WGET}
    try:
        for kind, server in servers.items():
            flags += ["--archive", save(kind, server, project.folder / kind)]
            server.requests.clear()
        sites = ",".join([*(server.url() for server in servers.values()), "http://missing.test/"])
        assert project.webdir("crawl", sites, *flags).check().stderr == ""
    finally:
        for server in servers.values():
            server.__exit__()
    return project.crawled(), servers


@pytest.mark.slow
@pytest.mark.parametrize("kind", WGET)
def test_what_wget_saved_is_crawled_with_no_network_and_no_delay(from_wget, kind):
    crawled, servers = from_wget
    pages = crawled[servers[kind].host].pages
    assert sorted(page.title for page in pages) == TITLES
    assert servers[kind].requests == []
    paths = {page.url.removeprefix(servers[kind].url("")) for page in pages}
    assert paths >= {"/", "/team/", "/team/ann.html", "/p.php?id=1&x=a%2Fb", "/?page_id=2"}


@pytest.mark.slow
def test_what_an_archive_lacks_is_said_to_be_missing_from_it(from_wget):
    crawled, servers = from_wget
    assert "not in the archive" in crawled["missing.test"].latest.note
    for kind, problem in ("warc", "HTTP 404"), ("mirror", "not in the archive"):
        [gone] = [fetch for fetch in crawled[servers[kind].host].fetches if fetch.url.endswith("/gone")]
        assert gone.problem == problem


class Recorder:
    def __init__(self, path):
        self.path, self._bytes = path, BytesIO()
        self._writer = WARCWriter(self._bytes, gzip=False)

    def add(self, url, body=b"", status=200, headers=(), date="2026-01-01", method="GET", **fields):
        answer = StatusAndHeaders(f"{status} -", list(headers), protocol="HTTP/1.1")
        fields = {name.replace("_", "-"): value for name, value in fields.items()} | {"WARC-Date": f"{date}T00:00:00Z"}
        response = self._writer.create_warc_record(url, "response", BytesIO(body), len(body), "", fields, None, answer)
        asking = StatusAndHeaders(f"{method} / HTTP/1.1", [], is_http_request=True)
        self._writer.write_request_response_pair(
            self._writer.create_warc_record(url, "request", http_headers=asking), response
        )
        return response.rec_headers.get_header("WARC-Payload-Digest")

    def revisit(self, url, digest):
        answer = StatusAndHeaders("200 OK", [], protocol="HTTP/1.1")
        self._writer.write_record(self._writer.create_revisit_record(url, digest, url, "2026-01-01", answer))

    def get(self, url, cut=0):
        data = self._bytes.getvalue()
        self.path.write_bytes(data[: len(data) - cut])
        return Archives([self.path]).get(url, 1000)


@pytest.fixture
def warc(tmp_path):
    return Recorder(tmp_path / "saved.warc")


def test_the_newest_answer_to_a_get_that_says_something_of_the_page_is_taken(warc):
    url = "http://a.test/"
    warc.add(url, b"new", date="2026-02-01")
    warc.add(url, b"old")
    warc.add(url, b"down", 503, date="2026-03-01")
    warc.add(url, b"", 302, [("Location", "/")], date="2026-03-01")
    warc.add(url, b"posted", date="2026-03-01", method="POST")
    assert warc.get(url).body == b"new"


def test_a_revisit_has_the_body_of_its_original(warc):
    warc.revisit("http://a.test/copy", warc.add("http://a.test/", b"same"))
    assert warc.get("http://a.test/copy").body == b"same"


def test_a_body_is_unchunked_and_decompressed_up_to_the_limit(warc):
    packed = gzip.compress(b"x" * 5000)
    headers = [("Transfer-Encoding", "chunked"), ("Content-Encoding", "gzip"), ("X-Robots-Tag", "noindex")]
    warc.add("http://a.test/", b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed), headers=headers)
    capture = warc.get("http://a.test/")
    assert (capture.body, capture.headers) == (b"x" * 1000, [("X-Robots-Tag", "noindex")])


def test_another_spelling_leads_to_the_one_that_was_saved(warc):
    warc.add("https://www.a.test/conf/", b"page")
    warc.add("http://a.test/lost", b"", 301, [("Location", "/lost/")])
    assert warc.get("http://a.test/conf").headers == [("Location", "https://www.a.test/conf/")]
    assert warc.get("http://a.test/lost/") is None


def test_a_record_that_is_cut_short_is_known_to_be(warc):
    warc.add("http://a.test/whole", b"page")
    warc.add("http://a.test/limit", b"pa", WARC_Truncated="length")
    warc.add("http://a.test/last", b"x" * 900)
    assert [warc.get(f"http://a.test/{name}", cut=800).is_cut_short for name in ("whole", "limit", "last")] == [
        False,
        True,
        True,
    ]


def test_a_compressed_file_that_was_left_unfinished_gives_what_it_has(tmp_path):
    with (tmp_path / "saved.warc.gz").open("wb") as file:
        writer = WARCWriter(file)
        for name, body in ("first", b"page"), ("last", random.Random(1).randbytes(50_000)):
            url, content = f"http://a.test/{name}", BytesIO(body)
            writer.write_record(writer.create_warc_record(url, "resource", content, len(body), "text/html"))
        file.truncate(file.tell() - 20_000)
    archives = Archives([tmp_path / "saved.warc.gz"])
    assert archives.get("http://a.test/first", 99_000) == Capture(200, [("Content-Type", "text/html")], b"page")
    assert archives.get("http://a.test/last", 99_000).is_cut_short


def test_a_file_that_is_no_usable_archive_is_refused(warc, tmp_path):
    warc.add("http://a.test/", b"page")
    warc.get("http://a.test/")
    files = {
        "whole.warc.gz": (gzip.compress(warc.path.read_bytes()), "compressed as a whole"),
        "page.html": (b"<html>\n<p>Hello\n", "is no WARC or WACZ file"),
        "empty.warc": (b"", "holds no answer"),
    }
    for name, (content, words) in files.items():
        (tmp_path / name).write_bytes(content)
        with pytest.raises(WebdirError, match=words):
            Archives([tmp_path / name])
    with pytest.raises(WebdirError, match="No such file"):
        Archives([tmp_path / "none.warc"])
    (tmp_path / "folder").mkdir()
    with pytest.raises(WebdirError, match="no folder named after a host"):
        Archives([tmp_path / "folder"])


def test_a_mirror_gives_no_file_outside_its_hosts(tmp_path):
    host = tmp_path / "a.test"
    host.mkdir()
    (host / "index.html").write_text("home")
    (tmp_path / "outside").write_text("other")
    (host / "link").symlink_to(tmp_path / "outside")
    for folder in tmp_path, host:
        archives = Archives([folder])
        assert archives.get("https://www.a.test/", 99).body == b"home"
        assert [archives.get(f"http://a.test/{path}", 99) for path in ("..%2Foutside", "link")] == [None, None]
