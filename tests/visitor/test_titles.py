"""The names under which sites and pages are published."""

import pytest

from tests.support import html, write_store
from webdir.analysis.listing import ListedSite, told_apart
from webdir.analysis.structure import site_structure
from webdir.analysis.titles import shortened
from webdir.store.selection import read_sites
from webdir.text.phrases import StopPhrases

LONG = "International Meeting on Rivers, Lakes and Wetlands"


@pytest.fixture
def titles(tmp_path):
    def of(home, near, deep=(), text="", url="http://a.test/"):
        """The published titles, the site's own first. The `deep` pages are two clicks from the start page."""

        def links(folder, titles):
            return "".join(f'<a href="/{folder}/{number}"></a>' for number in range(len(titles)))

        pages = {"": html(home, body=f"<p>{text}</p>{links('a', near)}")}
        pages |= {f"a/{n}": html(title, body=f"<p>a {n}</p>{links('b', deep)}") for n, title in enumerate(near)}
        pages |= {f"b/{n}": html(title, body=f"<p>b {n}</p>") for n, title in enumerate(deep)}
        [crawl] = read_sites([write_store(tmp_path / "crawl.sqlite", {url: pages})])
        site = site_structure(crawl, StopPhrases.load())
        return [site.titles.shown(node) for node in site.graph.nodes]

    return of


@pytest.mark.parametrize("pattern", ["河川研究室:{}", "{}— 河川研究室", "• {} | 河川研究室", "{}# | 河川研究室"])
def test_a_title_loses_the_sites_name_and_its_ornaments(titles, pattern):
    own = ["メンバー", "研究内容", "Talk at 10:30"]
    assert titles(pattern.format("ホーム"), [pattern.format(title) for title in own]) == ["河川研究室", *own]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (f"{LONG} 2030", "IMR 2030 follows IMR 2029 and joins ABC 2030. See ABC 2030.", "IMR 2030"),
        (f"{LONG} 2030", "It joins ABC 2030.", f"{LONG} 2030"),
        (LONG, "Take the course IMR 2000.", LONG),
        ("Rivers 2030", "Welcome to IMR 2030.", "Rivers 2030"),
    ],
)
def test_a_long_name_gives_way_to_the_sites_own_abbreviation(titles, name, text, expected):
    assert titles(name, [f"Venue | {name}"], text=text, url="http://imr.test/")[0] == expected


@pytest.mark.parametrize("pattern", ["{} | River Research Group", "River Research Group - {}"])
def test_a_title_may_be_a_word_of_the_sites_name(titles, pattern):
    own = ["Research", "Group", "Floods: a Survey"]
    assert titles("River Research Group", [pattern.format(title) for title in own])[1:] == own


def test_a_department_has_its_own_name_and_then_its_universitys(titles):
    name = "River University | School of Music"
    assert (
        titles(name, [f"{name} | People", f"{name} | News"], url="http://music.test/")[0]
        == "School of Music, River University"
    )


def test_a_site_is_not_named_after_its_archive(titles):
    posts = [f"第{number}回 | 輪読会" for number in range(8)]
    assert titles("河川研究室 ホーム", ["過去の記録"], posts)[0] == "河川研究室"


def test_a_long_title_is_cut_at_a_words_end():
    assert shortened(LONG, 36) == "International Meeting on Rivers…"
    assert shortened("長" * 20, 10) == "長" * 9 + "…"


def linked(tmp_path, pages, links):
    """The published titles of a site whose start page has these links: a text for each path."""
    anchors = "".join(f'<p><a href="{path}">{text}</a></p>' for path, text in links.items())
    store = write_store(tmp_path / "crawl.sqlite", {"http://a.test/": {"": html("Rivers", body=anchors), **pages}})
    [crawl] = read_sites([store])
    site = site_structure(crawl, StopPhrases.load())
    return {node.url.removeprefix("http://a.test/"): site.titles.shown(node) for node in site.graph.nodes if node.depth}


def page(title, body):
    return f"<title>{title}</title>{body}"


def test_a_copied_title_does_not_name_another_person(tmp_path):
    pages = {
        "ann-lee": page("Ann Lee", "<p>She studies floods.</p>"),
        "p2": page("Ann Lee", "<h1>Bo Chen</h1><p>He studies lakes.</p>"),
        "eva-roth": page("Eva Roth", "<p>She studies dams.</p>"),
        "dan-ito": page("Eva Roth", "<p>He studies rain.</p>"),
    }
    titles = linked(tmp_path, pages, dict.fromkeys(pages, "more"))
    assert titles == {"ann-lee": "Ann Lee", "p2": "Bo Chen", "eva-roth": "Eva Roth", "dan-ito": "Dan ito"}


def test_a_copied_link_text_does_not_name_another_person(tmp_path):
    pages = {"ann-lee": "<p>Ann Lee studies floods.</p>", "bo-chen": "<p>Bo Chen studies lakes.</p>"}
    assert linked(tmp_path, pages, dict.fromkeys(pages, "Ann Lee")) == {"ann-lee": "Ann Lee", "bo-chen": "Bo chen"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("River Days 2030, June 14-16, Kyoto", "River Days 2030"),
        ("河川会議2030(7月16日〜18日)", "河川会議2030"),
        ("Rivers 2030 (2028-2030)", "Rivers 2030 (2028-2030)"),
    ],
)
def test_an_events_days_are_no_part_of_its_name(titles, name, expected):
    assert titles(name, [f"Venue | {name}"])[0] == expected


def test_pages_with_one_link_text_and_no_title_are_named_by_their_addresses(tmp_path):
    pages = {f"talks/{name}.html": f"<p>About {name}.</p>" for name in ("spring-floods", "old-dams")}
    titles = linked(tmp_path, pages, dict.fromkeys(pages, "[full description]"))
    assert sorted(titles.values()) == ["Old dams", "Spring floods"]


def test_a_title_that_is_right_for_two_pages_gets_what_differs_in_their_addresses(tmp_path):
    pages = {f"{version}/faq": page("FAQ", f"<h1>FAQ</h1><p>On {version}.</p>") for version in ("2.0", "3.0")}
    assert sorted(linked(tmp_path, pages, dict.fromkeys(pages, "FAQ")).values()) == ["FAQ (2.0)", "FAQ (3.0)"]


def test_a_name_with_a_separator_in_it_stays_whole(titles):
    name = "ABC::Asia Kyoto 2030"
    assert titles(name, [f"Venue - {name}", f"Talks - {name}"])[0] == name


def test_one_pages_name_in_every_title_is_not_a_part_of_the_sites(tmp_path):
    body = '<nav><a href="/s">Schedule</a></nav><h1>Welcome to River Days 2030</h1>'
    pages = {"": page("Schedule River Days 2030", body), "s": page("Schedule River Days 2030: Monday", "<p>Talks</p>")}
    [crawl] = read_sites([write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})])
    assert site_structure(crawl, StopPhrases.load()).titles.shown_site_name == "River Days 2030"


def test_two_sites_of_one_name_are_told_apart():
    sites = [ListedSite(site_id, name, "") for site_id, name in [("a.test", "Lab"), ("b.test", "LAB"), ("c.test", "C")]]
    assert [site.name for site in told_apart(sites)] == ["Lab (a.test)", "LAB (b.test)", "C"]


def test_a_page_is_not_named_after_a_link_to_one_of_its_parts(tmp_path):
    menu = '<nav><a href="/team">Team</a><a href="/team#calendar">Calendar</a><a href="/boats">Boats</a></nav>'
    pages = {path: html("Rowing Club", body=f"{menu}<p>This is /{path}.</p>") for path in ("", "boats", "team")}
    [crawl] = read_sites([write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})])
    site = site_structure(crawl, StopPhrases.load())
    assert [site.titles.shown(node) for node in site.graph.nodes] == ["Rowing Club", "Boats", "Team"]


def test_a_title_that_only_asks_to_wait_gives_way_to_the_link(tmp_path):
    pages = {"": html("Rivers", body='<a href="/photos">Our photos</a>'), "photos": "<title>Redirecting...</title>"}
    [crawl] = read_sites([write_store(tmp_path / "crawl.sqlite", {"http://a.test/": pages})])
    site = site_structure(crawl, StopPhrases.load())
    assert [site.titles.shown(node) for node in site.graph.nodes] == ["Rivers", "Our photos"]
