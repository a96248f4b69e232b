import re
from importlib.resources import files
from pathlib import Path

import pytest

from benchmarks import categories_accuracy as accuracy
from webdir.categories.dimensions import CATEGORIES, main_category
from webdir.categories.rule import DEFAULT_SALIENCE, KEYS, read_rules
from webdir.urltools.senses import learning

PAPER = accuracy.URLS.parent / "papers" / "svatek-berka-url-categorisation.txt"
DOCS = Path(__file__).parents[2] / "docs"
needs_shared = pytest.mark.skipif(not PAPER.exists(), reason="the paper and the labelled sets are not in ../shared")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("example.edu/~ann/intro.html", "personal-info academic -"),
        ("example.ac.uk/~ann/pubs/", "bibliography academic -"),
        ("example.edu/~ann/cs101/", "course academic -"),
        ("example.edu/~ann/papers/ai.pdf", "paper academic document"),
        ("example.com/", "organisation-info commercial -"),
        ("example.com/2024/05/a-day-out", "article - -"),
        ("example.org/wp-content/uploads/2024/05/a.pdf", "- non-profit document"),
        ("example.com/blog/page/2/", "listing commercial -"),
        ("example.com/blog/why-contact-lenses-itch", "article commercial -"),
        ("example.com/collections/socks/products/red", "product commercial -"),
        ("example.net/forum/viewtopic.php?t=5", "message - script"),
        ("docs.example.io/api/contact", "documentation - -"),
        ("example.gov/data/rain.csv", "dataset governmental data"),
        ("example.gob.mx/login", "- governmental form"),
        ("example.org/tool-1.0.tar.gz", "software non-profit archive"),
        ("example.com/banners/a.gif", "advertisement commercial media"),
        ("ann.wordpress.com/about/", "personal-info private -"),
        ("example.de/Über-uns/", "organisation-info - -"),
        ("imdb.com/title/tt1/", "reference commercial -"),
        ("soil-lab.github.io/contact", "contact academic form"),
        ("example.de/impressum.html", "legal - -"),
        ("uni-example.de/lehre/", "course academic -"),
        ("example.cz/%C4%8Dl%C3%A1nky/novy-rok", "article - -"),
        ("example.cz/volna-mista", "job - -"),
        ("example.ac.jp/gyoseki.html", "bibliography academic -"),
        ("example.co.jp/お問い合わせ/", "contact commercial form"),
        ("example.or.jp/%E6%8E%A1%E7%94%A8%E6%83%85%E5%A0%B1", "job non-profit -"),
        ("www.city.example.lg.jp/sitemap.html", "listing governmental index"),
        ("example.net/band/bio.html", "personal-info - -"),
        ("health.state.mn.us/x", "- governmental -"),
        ("ci.example.ca.us/x", "- governmental -"),
        ("example.k12.ca.us/x", "- academic -"),
        ("example.k12.hi.us/x", "- academic -"),
        ("example.co.us/x", "- - -"),
        ("example.ac.gov.br/x", "- governmental -"),
        ("comune.example.mi.it/x", "- governmental -"),
        ("city.example.osaka.jp/x", "- governmental -"),
        ("army.mod.uk/x", "- governmental -"),
        ("example.com.au/~ann/", "personal-info private -"),
        ("ann.homestead.com/x", "- private -"),
        ("tool.sourceforge.net/x", "software non-profit -"),
        ("amazon.de/dp/1", "product commercial -"),
        ("example-zeitung.de/x", "- commercial -"),
        ("techblog.example.jp/entry/x", "article commercial -"),
        ("example.com/owls.htm", "article - -"),
        ("example.edu/~ann/old/1999/intro.html", "personal-info academic -"),
        ("example.edu/people/~ann/my_intro2.html", "personal-info academic -"),
        ("example.de/MailingLists", "listing - -"),
        ("example.de/mailing-lists/dev/5.html", "message - -"),
        ("example.de/yellow-pages/", "listing - -"),
        ("example.de/YellowPages/bakers.html", "listing - -"),
        ("example.github.io/", "- - -"),
        ("example.github.io/about/", "organisation-info - -"),
        ("example.netlify.app/dates", "- - -"),
        ("sites.google.com/view/example/x", "- - -"),
        ("example.de/index_eng.html", "organisation-info - -"),
        ("example.de/node/12", "article - -"),
        ("home.example.ch/ann/", "- private -"),
        ("example.com/games/the-end-of-it", "- commercial -"),
        ("example.org/content/11/2/5.full", "paper non-profit -"),
        ("example.fi/kirjautuminen", "- - form"),
        ("example.de/?q=user/register", "listing - form"),
        ("example.de/?q=login", "listing - script"),
        ("example.de/index.php?route=account/edit", "- - form"),
        ("example.de/x/y.html", "- - -"),
        ("example.de/qWxZrTpLmAbCdEf", "- - -"),
        ("mailto:ann@example.edu", "- - -"),
    ],
)
def test_answers(rulebase, url, expected):
    answers = rulebase.categorize(url).as_dict().values()
    assert " ".join(main_category(answer or "-") for answer in answers) == expected


def test_shipped_rules_have_distinct_names_and_yield_to_the_users(rulebase):
    assert len(rulebase.rules) == sum(
        len(read_rules(file)) for file in (files("webdir.categories") / "rules").iterdir()
    )
    assert max(rule.salience for rule in rulebase.rules) < DEFAULT_SALIENCE


@pytest.mark.parametrize(
    ("page", "names"),
    [("categories.md", [name for names in CATEGORIES.values() for name in names]), ("rules.md", KEYS)],
)
def test_documented(page, names):
    text = (DOCS / page).read_text(encoding="utf-8")
    assert [name for name in names if f"`{name}`" not in text] == []


@needs_shared
def test_the_papers_figures(rulebase, records):
    paper = PAPER.read_text(encoding="utf-8")
    hits = [rulebase.categorize(url).bibliographic for url in re.findall(r"^URL: (\S+)", paper, re.MULTILINE)]
    assert hits == ["project-info", "product", "people-list", "paper/technical-report"]
    links = records("categorize", "-", stdin=paper[paper.index("<li>") : paper.index("Figure 3: Excerpt")])
    assert [link["bibliographic"] for link in links] == ["paper"] * 5


@needs_shared
@pytest.mark.parametrize(
    ("name", "dimension", "part", "precision", "coverage"),
    [
        ("search-hits", "bibliographic", "aside", 0.79, 0.68),
        ("search-hits", "bibliographic", "rest", 0.87, 0.70),
        ("search-hits", "sphere", "aside", 0.82, 0.82),
        ("search-hits", "sphere", "rest", 0.91, 0.81),
        ("wcxb", "bibliographic", "aside", 0.88, 0.78),
        ("wcxb", "bibliographic", "rest", 0.91, 0.78),
        ("webkb", "bibliographic", "aside", 0.96, 0.80),
        ("webkb", "bibliographic", "rest", 0.95, 0.89),
        ("spheres", "sphere", "aside", 0.87, 0.80),
        ("spheres", "sphere", "rest", 0.86, 0.81),
        ("forms", "technological", "aside", 0.88, 0.74),
        ("forms", "technological", "rest", 0.96, 0.74),
    ],
)
@pytest.mark.slow
def test_precision_and_coverage_hold(rulebase, name, dimension, part, precision, coverage):
    figures = accuracy.measure(rulebase, name, dimension, part)
    assert figures.precision >= precision
    assert figures.coverage >= coverage
    assert name != "search-hits" or figures.waterfall >= 0.95
    assert name != "wcxb" or figures.called_form <= 0.02
    assert name != "forms" or figures.called_form >= {"aside": 0.66, "rest": 0.72}[part]


@needs_shared
@pytest.mark.parametrize(
    ("term", "right", "macro_f1"), [("art", 0.92, 0.54), ("pub", 0.74, 0.64), ("bio", 0.79, 0.77), ("cat", 0.85, 0.39)]
)
@pytest.mark.slow
def test_learned_senses_hold(rulebase, term, right, macro_f1):
    learned = learning.learn(accuracy.sense_cases(rulebase, term, *accuracy.PARTS))
    assert learned.scores.accuracy >= right
    assert learned.scores.macro_f1 >= macro_f1 > learned.baseline.macro_f1
