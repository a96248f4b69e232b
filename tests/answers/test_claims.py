"""What a language model is shown, and the check of what it says."""

import pytest

from tests.answers.reading import HOME, question, site, table
from webdir.answers.cell import Origin
from webdir.answers.claims import Claim, Refusal, check_claim
from webdir.answers.retrieval import best_passages

FEES = table(" | Early | Late", "Member | $500 | $650", "Student | | $90")
PAGE = f"""<h2>Dates</h2><p>Papers due: <s>1 March 2027</s> 8 March 2027</p><p>Reviews: 4/5</p><p>Doors 7:30</p>
<h2>Fees</h2>{FEES}<h2>Venue</h2><p>We meet at the Corn Exchange in Leeds.</p>"""


def checked(type_, quote, value, url=HOME):
    return check_claim(site(PAGE), question("Anything", type_), Claim(url, quote, value))


@pytest.mark.parametrize(
    ("type_", "quote", "value", "published"),
    [
        ("date", "papers due: ~~1 March 2027~~ 8 March 2027", "2027-03-08", "2027-03-08"),
        ("date", "Reviews: 4/5", "2027-05-04", "2027-05-04"),
        ("time", "Doors 7:30", "19:30", "19:30"),
        ("money", "Member | $500", "500.00", "500"),
        ("money", "Early | Late\nStudent | · | $90", "90", "90"),
        ("text", "the Corn Exchange in Leeds", "Leeds", "Leeds"),
    ],
)
def test_a_value_is_taken_with_a_quotation_that_holds_it(type_, quote, value, published):
    answer = checked(type_, quote, value)
    assert (answer.value, answer.url, answer.origin) == (published, HOME, Origin.MODEL)


@pytest.mark.parametrize(
    ("type_", "quote", "value", "refusal"),
    [
        ("date", "Papers due: 9 March 2027", "2027-03-09", Refusal.QUOTE_NOT_ON_PAGE),
        ("date", "Papers due: 1 March 2027", "2027-03-01", Refusal.VALUE_NOT_IN_QUOTE),  # struck and replaced
        ("date", "8 March 2027", "2028-03-08", Refusal.VALUE_NOT_IN_QUOTE),
        ("date", "Reviews: 4/5", "2031-05-04", Refusal.VALUE_NOT_IN_QUOTE),
        ("date", "8 March 2027", "soon", Refusal.BAD_VALUE),
        ("money", "Member | $50", "50", Refusal.VALUE_NOT_IN_QUOTE),
        ("money", "Member | $500", "650", Refusal.VALUE_NOT_IN_QUOTE),
        ("money", "Papers due … $500", "500", Refusal.QUOTE_NOT_ON_PAGE),
        ("text", "the Corn Exchange", "Leeds", Refusal.VALUE_NOT_IN_QUOTE),
        ("text", "…", "Leeds", Refusal.QUOTE_NOT_ON_PAGE),
    ],
)
def test_any_other_is_refused(type_, quote, value, refusal):
    assert checked(type_, quote, value) is refusal


def test_a_page_that_was_not_read_is_refused():
    assert checked("text", "Leeds", "Leeds", url=f"{HOME}excluded") is Refusal.NO_SUCH_PAGE


def test_the_published_quotation_is_the_pages_own():
    answer = checked("date", "8 MARCH 2027", "2027-03-08")
    assert list(answer.quote.runs()) == [("Papers due: ", False), ("1 March 2027", True), (" 8 March 2027", False)]
    assert checked("money", "$500", "500").currency == "$"


def test_an_excerpt_keeps_column_headings_empty_cells_and_struck_text():
    rows = [f"Workshop {number} on a subject with a long name | $10 | $20" for number in range(40)]
    text = site(PAGE, Prices=table(" | Early | Late", *rows, "Child | | $5"))
    child = best_passages(text, question("Fee for a child", "money"), 3)[0]
    assert child.url == f"{HOME}prices"
    assert child.text.startswith("· | Early | Late\n…\n")
    assert child.text.endswith("Child | · | $5")
    assert "~~1 March 2027~~ 8 March" in best_passages(text, question("Paper deadline", "date"), 1)[0].text


def test_a_value_that_is_written_oddly_is_retrieved_by_the_questions_words():
    text = site("<p>Welcome.</p>", Evening="<p>The banquet begins at half past seven.</p>")
    assert "half past seven" in best_passages(text, question("When the banquet starts", "time"), 1)[0].text
