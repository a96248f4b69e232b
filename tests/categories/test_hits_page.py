"""What the HTML view says of each hit."""

import pytest
from parsel import Selector

from webdir.categories.facts import CONCEPTS, HOST_LISTS, MEASURES
from webdir.categories.matches import Match
from webdir.categories.rule import KEYS
from webdir.categories.url_parts import OWNER_KINDS
from webdir.urltools import hits_page


@pytest.fixture
def texts(webdir):
    def texts(hits, selector, *options):
        page = Selector(webdir("categorize", "-", "--format", "html", *options, stdin=hits).stdout)
        return [each.xpath("normalize-space()").get() for each in page.css(selector)]

    return texts


def test_each_category_says_what_matched(texts):
    assert texts("https://example.ac.jp/Our_Staff/", ".reason") == [
        "People from the name “Our_Staff”",
        "Academic from the suffix .ac.jp",
    ]


def test_explain_names_the_rule_too(texts):
    assert texts("https://uni-example.de/x", ".reason", "--explain") == [
        "Academic from the domain “uni-example” (rule university-name)"
    ]


def test_a_borrowed_type_says_so(texts):
    links = "".join(f'<li><a href="https://example.de/{name}">x</a>' for name in ("1.ps", "2.ps", "x"))
    assert texts(f"<ul>{links}</ul>", ".reason", "--explain")[-1] == "Paper from the other links in its list"


def test_query_rank_and_skipped_rows_are_on_the_page(texts):
    table = "query,rank,url\n<ai>,3,https://example.edu/\nai,4,<nothing>\n"
    assert texts(table, ".origin") == ["Rank 3 for “<ai>”"]
    assert texts(table, ".skipped li") == ["standard input: line 3: not a web address: '<nothing>'"]


def test_the_page_says_that_it_has_seen_no_page(texts):
    assert "No page was fetched" in texts("https://example.edu/\n", "header p")[0]


def test_whatever_a_rule_can_match_has_words():
    values = {"name_concept": CONCEPTS, "owner": OWNER_KINDS, "listed_in": HOST_LISTS}
    values["directory_concept"] = set(CONCEPTS) - {"home", "query"}
    fields = {field for _, fields in KEYS.values() for field in fields} | {*MEASURES, "path"}
    for field in fields:
        for value in values.get(field, ["x"]):
            assert hits_page._worded(Match(field, value))
