import copy
from dataclasses import dataclass
from pathlib import Path

import attrs
import pytest
import scrapy
from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from webdir.pipelines.categories import CategoryPipeline

from webdir.extract.document import extract_page

URL = "https://example.edu/people/"
CATEGORIES = {"bibliographic": "people-list", "sphere": "academic", "technological": None}


@pytest.fixture
def pipeline():
    return CategoryPipeline()


def items(*hrefs):
    return "".join(f'<li><a href="{href}">link</a>' for href in hrefs)


def test_a_page_and_its_links_are_tagged(pipeline):
    page = pipeline.process_item(extract_page('<a href="#top">Top</a> <a href="//a.com/login">In</a>', URL))
    outside = {"bibliographic": None, "sphere": "commercial", "technological": "form"}
    assert [page.categories, *(link.categories for link in page.links)] == [CATEGORIES, CATEGORIES, outside]


@pytest.mark.parametrize(
    ("html", "lent"),
    [
        (f"<ul>{items('/papers/a.pdf', '/techrep/b', '/x')}</ul>", "paper"),
        (f"<nav><ul>{items('/papers/a.pdf', '/papers/b.pdf', '/x')}</ul></nav>", None),
        (f"<ul>{items('/papers/a.pdf', '/papers/b.pdf')}</ul><ul>{items('/x')}</ul>", None),
        (f"<ul>{items('/papers/a.pdf#1', '/papers/a.pdf#2', '/x')}</ul>", None),
        (f"<ul>{items('/papers/a.pdf', '/papers/b.pdf', '/jobs', '/x')}</ul>", None),
        (f"<ul>{items('/papers/a.pdf', '/papers/b.pdf', '/t', '/v', '/w', '/y', '/x')}</ul>", None),
    ],
    ids=["alike", "menu", "another list", "one lender", "mixed", "too few"],
)
def test_lending(pipeline, html, lent):
    page = pipeline.process_item(extract_page(html, URL))
    assert page.links[-1].categories == {"bibliographic": lent, "sphere": "academic", "technological": None}
    elsewhere = pipeline.process_item(extract_page('<a href="/x">x</a>', URL))
    assert elsewhere.links[0].categories["bibliographic"] is None


class Declared(scrapy.Item):
    url = scrapy.Field()
    categories = scrapy.Field()


class Closed(scrapy.Item):
    url = scrapy.Field()


@dataclass
class Data:
    url: str
    categories: dict | None = None


@dataclass(frozen=True)
class Frozen:
    url: str
    categories: dict | None = None


@attrs.define
class Attrs:
    url: str
    categories: dict | None = None


@pytest.mark.parametrize("item", [{"url": URL}, {"url": [URL]}, Declared(url=URL), Data(URL), Attrs(URL)])
def test_any_item_with_a_url(pipeline, item):
    assert pipeline.process_item(item) is item
    assert ItemAdapter(item)["categories"] == CATEGORIES


@pytest.mark.parametrize(
    "item", [{"name": "a"}, {"url": URL, "categories": ["shoes"]}, Closed(url=URL), Frozen(URL), 7]
)
def test_other_items_pass_unharmed_with_one_warning(pipeline, item, caplog):
    before = copy.deepcopy(item)
    assert [pipeline.process_item(item), pipeline.process_item(item)] == [before, before]
    assert [record.levelname for record in caplog.records] == ["WARNING"]


@pytest.mark.parametrize("rules", ["mine.toml", Path("mine.toml"), [Path("mine.toml")]])
def test_settings(write, rules):
    write("mine.toml", '[rule.mine]\nif.name = "people"\nthen.technological = "index"')
    settings = {"WEBDIR_RULES": rules, "WEBDIR_URL_FIELD": "link", "WEBDIR_CATEGORIES_FIELD": "kind"}
    pipeline = CategoryPipeline.from_crawler(Crawler(scrapy.Spider, settings))
    assert pipeline.process_item({"link": URL})["kind"] == CATEGORIES | {"technological": "index"}
