"""The names under which sites and pages are published."""

import pytest

from tests.support import html, write_store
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


def test_a_department_is_not_named_after_its_university(titles):
    name = "River University | School of Music"
    assert titles(name, [f"{name} | People", f"{name} | News"], url="http://music.test/")[0] == "School of Music"


def test_a_site_is_not_named_after_its_archive(titles):
    posts = [f"第{number}回 | 輪読会" for number in range(8)]
    assert titles("河川研究室 ホーム", ["過去の記録"], posts)[0] == "河川研究室"


def test_a_long_title_is_cut_at_a_words_end():
    assert shortened(LONG, 36) == "International Meeting on Rivers…"
    assert shortened("長" * 20, 10) == "長" * 9 + "…"
