"""`webdir sites`."""

import tomllib

import pytest
from click.testing import CliRunner

from tests.support.commands import HURRY
from tests.support.server import Reply, redirect
from webdir.cli.sites import sites
from webdir.errors import WebdirError

PAGE = "https://uni.example/about/departments/"
AROUND = """<!doctype html><title>Departments</title>
<nav><a href="/">Home</a> <a href="/study/">Study</a> <a href="https://mail.uni.example/">Mail</a></nav>
<main><h1>Departments</h1>{}
<p><a href="/about/">About us</a>, <a href="/contact/">write to us</a>, <a href="https://cdn.example/a.pdf">a map</a>,
<a href="https://www.facebook.com/uni">Facebook</a>
<ul><li><a href="/news/a/">A</a><li><a href="/news/b/">B</a><li><a href="/news/c/">C</a></ul></main>
<footer><a href="https://theme.example/">Theme</a></footer>"""
URLS = {"Law": "https://law.uni.example/", "Art & Design": "https://art.example/", "Physics": "https://b.example/ph/"}


@pytest.fixture
def draft(tmp_path):
    def draft(html, *options):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        arguments = [str(tmp_path / "page.html"), "--base-url", PAGE, *options]
        result = CliRunner().invoke(sites, arguments, catch_exceptions=False)
        return names_and_urls(result.stdout), result.stderr

    return draft


def names_and_urls(text):
    return {site.get("name"): site["start"] for site in tomllib.loads(text)["site"]}


@pytest.mark.parametrize(
    ("wrapper", "item"),
    [
        ("<ul>{}</ul>", '<li><a href="{url}?utm_source=x">{name}</a>'),
        ("<ul>{}</ul>", '<li>{name}: <a href="{url}">{url}</a>'),
        ("<table>{}</table>", '<tr><td>1<td>{name}<td><a href="{url}">Website</a>'),
        ("{}", '<div><p>New!<h3>{name}</h3><a href="{url}">Visit</a> <a href="mailto:a@uni.example">Mail</a></div>'),
        ("{}", '<h2>{name}</h2><p>We teach. <a href="{url}">More</a>'),
        ("{}", '<a href="{url}"><img src="logo.png"></a> <a href="{url}index.html">{name}</a>'),
    ],
    ids=range(6),
)
def test_each_site_gets_its_name(draft, wrapper, item):
    items = "".join(item.format(name=name.replace("&", "&amp;"), url=url) for name, url in URLS.items())
    found, said = draft(AROUND.format(wrapper.format(items)))
    assert found == URLS
    assert said == "The page lists 3 sites. It also links to 8 other folders, which --all adds.\n"


def test_folders_side_by_side_on_the_pages_own_host_are_sites(draft):
    links = "".join(f'<li><a href="/dept/{name.lower()}/">{name}</a>' for name in ("Law", "Music", "Media"))
    found, _ = draft(AROUND.format(f"<ul>{links}</ul>"))
    assert found == {name: f"https://uni.example/dept/{name.lower()}/" for name in ("Law", "Music", "Media")}


def test_all_adds_what_was_left_out(draft):
    assert len(draft(AROUND.format('<a href="https://art.example/">Art</a>'), "--all")[0]) == 9


def test_a_page_without_a_list_says_what_to_try(draft):
    with pytest.raises(WebdirError, match=r"no list of sites.*save the page from a browser"):
        draft("<!doctype html><script src=list.js></script><div id=list></div>")


def test_bookmarks_are_printed_as_they_would_be_crawled(draft):
    bookmarks = '<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><DT><A HREF="https://x.com/uni">Uni</A></DL>'
    assert draft(bookmarks) == ({"Uni": "https://x.com/uni"}, "")


@pytest.mark.slow
def test_a_page_is_fetched_politely_and_nothing_else_is(project, serve):
    links = "".join(f'<li><a href="{url}">{name}</a>' for name, url in URLS.items())
    routes = {"/robots.txt": "User-agent: webdir\nDisallow: /private", "/old": redirect("/list"), "/list": links}
    server = serve(routes | {"/private": links, "/wall": Reply("No robots", 403)})
    project.proxy(server)
    result = project.webdir("sites", "http://uni.example/old", *HURRY).check()
    assert names_and_urls(result.stdout) == URLS
    assert "robots.txt" in project.webdir("sites", "http://uni.example/private", *HURRY).error()
    assert "HTTP 403" in project.webdir("sites", "http://uni.example/wall", *HURRY).error()
    assert server.paths() == ["/old", "/list", "/wall"]
    assert all(request.headers["User-Agent"].startswith("webdir/") for request in server.requests)
