"""Pages that the last crawl found, or that the editor has filed, and to which no link leads now."""

import pytest

from tests.crawl.offline import Failure, conference, page
from tests.support import html, redirect
from webdir.analysis.identity import distinct_pages
from webdir.store.records import Fault

HOTELS = "http://a.test/hotels"


def keys_of(web, title):
    return [same.keys for same in distinct_pages(web.site) if same.pages[0].title == title]


@pytest.fixture
def web(offline):
    """It has been crawled with a link to /hotels, which is gone now."""
    offline.routes = conference() | {"/": page("Home", "/hotels"), "/hotels": page("Hotels")}
    offline.crawl()
    offline.routes["/"] = page("Home", "/jobs")
    offline.routes["/jobs"] = page("Jobs")
    return offline


@pytest.mark.parametrize("settings", [{}, {"filed": [HOTELS]}, {"max_pages": 4}])
def test_a_moved_page_keeps_its_old_address_in_the_crawls_that_follow(web, settings):
    web.routes |= {"/": page("Home", menu=("beds", "program", "venue", "sponsors")), "/beds": page("Hotels")}
    web.routes |= {"/hotels": redirect("/h"), "/h": redirect("/beds")}
    for _ in range(3):
        assert keys_of(web.crawl(**settings), "Hotels") == [["a.test/beds", "a.test/h", "a.test/hotels"]]
        assert web.outcome == ("limit" if "max_pages" in settings else "complete")


@pytest.mark.parametrize("filed", [[], [HOTELS]])
@pytest.mark.parametrize("target", ["/", "/venue"])
def test_a_deleted_page_is_not_taken_for_the_one_that_it_redirects_to(web, target, filed):
    web.routes["/hotels"] = redirect(target)
    for _ in range(2):
        assert not any("a.test/hotels" in same.keys for same in distinct_pages(web.crawl(filed=filed).site))


def test_an_unlinked_page_stays_only_if_it_is_filed(web):
    assert "Hotels" not in web.crawl().titles
    assert "Hotels" in web.crawl(filed=[HOTELS, "http://b.test/x"]).titles
    assert all(url.startswith("http://a.test/") for url in web.asked)
    web.routes["/hotels"] = Failure(Fault.TIMED_OUT.worded())
    assert "Hotels" in web.crawl(filed=[HOTELS]).titles


def test_a_filed_page_is_found_past_the_limit_and_behind_a_redirect(web):
    web.routes |= {"/hotels": redirect("/beds"), "/beds": page("Hotels")}
    assert keys_of(web.crawl(filed=[HOTELS], max_pages=2), "Hotels") == [["a.test/beds", "a.test/hotels"]]


def test_what_the_site_list_excludes_is_not_asked_for(web):
    assert HOTELS not in web.crawl(filed=[HOTELS], exclude=("hotels",)).asked


def test_corrections_follow_pages_through_real_crawls(project, serve):
    def club(name, *paths):
        links = [("/contact", "Contact"), *paths]
        return {"/": html(f"Club {name}", *links), "/contact": html("Contact", body=f"<p>Write to {name}.</p>")}

    one = serve(club("A", "/secret", "/map") | {"/secret": html("Minutes"), "/map": html("Our map")})
    sites = f"{one.url()},{serve(club('B')).url()}"
    rules = f'[[page]]\nurl = "{one.url("/secret")}"\nexclude = true\n'
    project.write("c.toml", rules + f'[[page]]\nurl = "{one.url("/map")}"\npin = "contact"\n')
    project.crawl(sites, "--curation", "c.toml").check()

    one.routes |= club("A", "/private") | {"/secret": redirect("/private"), "/private": html("New minutes")}
    assert "Warning" not in project.crawl(sites, "--curation", "c.toml").check().stdout
    [contact] = project.directory()["folders"]
    assert contact["id"] == "contact" and one.url("/map") in [entry["url"] for entry in contact["pages"]]
    assert not any(b"/private" in path.read_bytes() for path in project.output.rglob("*.*") if path.is_file())
