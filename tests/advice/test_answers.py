"""The model's part in the table of answers."""

import json
import re

import pytest

from tests.advice.model import FakeModel, site, sites
from webdir.advice.answer_request import answer_prompts
from webdir.advice.conversation import Context, estimated_tokens
from webdir.advice.exchange import Exchange
from webdir.analysis.listing import ListedSite
from webdir.answers.cell import Answer, Origin
from webdir.answers.questions import Question, ValueType
from webdir.answers.retrieval import Excerpt

QUESTIONS = """
[[question]]
id = "fee"
ask = "Membership fee"
type = "money"
"""
FEES = "Membership fee: $40<br>Those who join pay $55 in their first year"
CLAIM = {"passage": "S1", "quote": "Those who join pay $55", "value": 55}


def with_fees(text=FEES, head=""):
    return {"a": site("a", ("Fees", "Contact"), {"Fees": head}, {"Fees": text}), "b": sites()["b"]}


def answering(**answers):
    return FakeModel({"answers a": json.dumps({"answers": answers}), "answers": '{"answers": {"fee": null}}'})


def cell(place, question="fee"):
    place.build()
    found = place.answers.cells[question, "a.test"]
    return (found.value, found.origin) if isinstance(found, Answer) else None


@pytest.fixture
def club(place):
    place.crawl(with_fees(), started="2027-01-01T00:00:00+00:00")
    place.write("questions", QUESTIONS)
    return place


def test_the_models_choice_is_published_with_the_pages_own_words(club):
    club.advise(answering(fee=CLAIM))
    assert re.match(r"your questions and up to 6 passages .* tokens", club.plan[1])
    assert cell(club) == ("55", Origin.MODEL)
    answer = club.answers.cells["fee", "a.test"]
    assert (answer.quote.text, answer.url) == ("Those who join pay $55 in their first year", "http://a.test/fees.html")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"quote": "Members pay $55"}, "quotation that is not in that passage"),
        ({"value": "5"}, "its quotation does not state"),
        ({"value": "cheap"}, "not in the form"),
        ({"passage": "http://shop.test/"}, "names no passage"),
    ],
)
def test_a_value_without_a_true_quotation_is_refused(club, change, fault):
    club.advise(answering(fee=CLAIM | change))
    assert fault in club.failures[0]
    assert cell(club) == ("40", Origin.WEBDIR)


def test_a_good_answer_is_kept_though_another_is_missing_and_a_rerun_asks_for_the_rest(club):
    club.write("questions", QUESTIONS + QUESTIONS.replace('"fee"', '"again"'))
    club.advise(answering(fee=CLAIM))
    assert cell(club) == ("55", Origin.MODEL)
    [prompt] = [one.text for one in club.advise(answering(again=None)).prompts if one.subject == "answers a.test"]
    assert '"again"' in prompt
    assert '"fee"' not in prompt


def test_an_answer_is_asked_for_again_only_when_its_passages_change_and_is_dropped_meanwhile(club):
    club.advise(answering(fee=CLAIM))
    assert club.advise().prompts == []
    club.crawl(with_fees("Membership fee: $45"))
    assert cell(club) == ("45", Origin.WEBDIR)
    assert club.advise(answering(fee=None)).subjects == ["answers a.test"]


def test_that_a_site_does_not_say_holds_for_the_crawls_that_advise_has_seen(club):
    club.advise(answering(fee=None))
    assert cell(club) is None
    club.crawl(with_fees(), started="2027-02-01T00:00:00+00:00")
    assert cell(club) == ("40", Origin.WEBDIR)
    assert club.advise().prompts == []
    assert cell(club) is None


def test_an_answer_does_not_outlive_its_question(club):
    club.advise(answering(fee=CLAIM))
    club.write("questions", QUESTIONS.replace("Membership fee", "Yearly membership fee"))
    assert cell(club) == ("40", Origin.WEBDIR)


def test_the_editors_cell_wins(club):
    club.advise(answering(fee=CLAIM))
    club.write("curation", '[[answer]]\nquestion = "fee"\nsite = "a.test"\nvalue = "60"\n')
    assert cell(club) == ("60", Origin.EDITOR)


@pytest.mark.parametrize("robots", ["noindex", "nosnippet", "all"])
def test_withheld_pages_give_no_passage(club, robots):
    club.crawl(with_fees(head=f'<meta name="robots" content="{robots}">'))
    if robots == "all":
        assert "$40" in club.advise(answering()).sent
        club.write("curation", '[[page]]\nurl = "a.test/fees.html"\nexclude = true\n')
    assert not re.search(r"\$40|fees\.html", club.advise(answering()).sent)


@pytest.mark.parametrize(("hint", "asks_at_once"), [("", True), ('folder = "Craft"', False)])
def test_questions_wait_for_the_folders_only_if_they_name_one(club, hint, asks_at_once):
    club.write("questions", QUESTIONS + hint)
    exchange = club.advise(Exchange(club.folder / "exchange"))
    assert any(path.name.startswith("answers-") for path in exchange.unanswered) == asks_at_once


def test_a_small_context_takes_the_questions_a_few_at_a_time():
    retrieved = {}
    for name in "abcde":
        excerpts = [Excerpt(f"http://a.test/{name}{number}", "", (), "語" * 900) for number in range(6)]
        retrieved[Question(name, name, ValueType.TEXT)] = excerpts
    prompts = answer_prompts(ListedSite("a.test", "A", "http://a.test/"), "a.test", retrieved, Context(4_000))
    assert [question for one in prompts for question in one.questions] == list(retrieved)
    assert all(one.urls and estimated_tokens(one.prompt.text) <= 3_000 for one in prompts)


@pytest.mark.parametrize(
    ("found", "shown"),
    [
        (["abc", "bcd"], ["abcd"]),
        (["cde", "abcd"], ["abcde"]),
        (["abcd", "bc"], ["abcd"]),
        (["ab", "bc"], ["ab", "bc"]),
    ],
)
def test_passages_that_overlap_are_shown_once(found, shown):
    retrieved = {}
    for lines in found:
        retrieved[Question(lines, lines, ValueType.TEXT)] = [Excerpt("http://a.test/", "", (), "\n".join(lines))]
    [asked] = answer_prompts(ListedSite("a.test", "A", "http://a.test/"), "a.test", retrieved, Context())
    passages = re.findall(r"^Passage .*\n((?:  .\n)+)", asked.prompt.text, re.MULTILINE)
    assert ["".join(passage.split()) for passage in passages] == shown
