"""Which of a site's values answers a question, and when none does."""

import random
import re

import pytest

from tests.answers.reading import HOME, answer, question, site, table
from webdir.answers.questions import ValueType
from webdir.answers.retrieval import best_passages

FEES = table(" | Early | Late", "Adult | £50 | £65", "Student | | £9")
HOURS = "<h2>Opening hours</h2><p>Mon–Fri: 9am – 6pm</p><p>Saturday: 10am – 2pm</p>"


def lines(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


# ruff: noqa: E501  a case reads best on one line
# fmt: off
CASES = {
    "row and column": (FEES, "Late fee for an adult", "money", "65"),
    "an empty cell": (FEES, "Late fee for students", "money", "9"),
    "the usual kind": (lines("Student ticket: $5", "Ticket: $20"), "Ticket price", "money", "20"),
    "labels after values": (lines("Entry is £8 for adults, £3 for children."), "Price for a child", "money", "3"),
    "a synonym": (lines("Decisions: 2 May 2027", "Papers due: 1 March 2027"), "When authors are notified", "date", "2027-05-02"),
    "another language": (lines("投稿締切：2027年3月1日", "採否通知：2027年5月2日"), "Submission deadline", "date", "2027-03-01"),
    "struck out": (lines("Papers due: <s>1 March 2027</s> 8 March 2027"), "Paper deadline", "date", "2027-03-08"),
    "struck as past": (lines("Papers due: <s>1 March 2027</s>"), "Paper deadline", "date", "2027-03-01"),
    "extended": (lines("Paper deadline extended from 1 May 2027 to Friday, 14 May 2027"), "Paper deadline", "date", "2027-05-14"),
    "another track": (lines("Workshop papers due: 1 May 2027", "Papers due: 8 May 2027"), "Paper deadline", "date", "2027-05-08"),
    "only another track": ("<h2>Workshops</h2>" + lines("Tutorial entries due: 1 May 2027"), "Paper deadline", "date", None),
    "label on the line before": (lines("Entries close", "1 May 2027", "Results", "9 June 2027"), "Date of the results", "date", "2027-06-09"),
    "label on the line after": (lines("1 May 2027", "Results", "9 June 2027", "Exhibition"), "Date of the results", "date", "2027-05-01"),
    "the end of a range": (lines("The festival takes place on 4–8 June 2027."), "Last day of the festival", "date", "2027-06-08"),
    "a range of weekdays": (HOURS, "Closing time on Wednesday", "time", "18:00"),
    "one weekday": (HOURS, "Opening time on Saturday", "time", "10:00"),
    "a numbered thing": (table("Essay 2 due | 9 May 2027", "Essay 1 due | 2 May 2027"), "When the first essay is due", "date", "2027-05-02"),
    "a year": (lines("We were founded in 1987 and have 240 members."), "Year it was founded", "number", "1987"),
    "a unit": (lines("We were founded in 1987 and have 240 members."), "How many members it has", "number", "240"),
    "not the fax": (lines("Fax: 020 7946 0019", "Tel: 020 7946 0018"), "Phone number", "phone", "020 7946 0018"),
    "whose address": (lines("press@a.test", "info@a.test"), "Contact e-mail address", "email", "info@a.test"),
    "nothing on the topic": (lines("Lunch starts at 12:30"), "When the banquet starts", "time", None),
    "a labelled text": (lines("Mascot: a heron called Hal", "Colours: green"), "Its mascot", "text", "a heron called Hal"),
    "a text's shape": (lines("1 Quay Road, Leeds LS1 4AP"), "Postcode", "text", "LS1 4AP"),
}
# fmt: on


@pytest.mark.parametrize(("page", "ask", "type_", "expected"), CASES.values(), ids=CASES)
def test_the_value_is_chosen_by_its_label(page, ask, type_, expected):
    found = answer(site(page), ask, type_)
    assert (found and found.value) == expected


def test_an_answer_has_its_source():
    found = answer(site("<p>Welcome.</p>", Prices=f"<h2 id=entry>Entry</h2>{FEES}"), "Late fee for an adult", "money")
    assert (found.currency, found.quote.text, found.context) == ("GBP", "Adult | £50 | £65", ("Entry", "Late"))
    assert (found.url, found.link) == (f"{HOME}prices", f"{HOME}prices#entry")


def test_a_missing_year_is_the_sites_own_and_is_marked():
    found = answer(site(lines("Papers due: 1 March"), name="Alder 2027"), "Paper deadline", "date")
    assert (found.value, found.is_year_inferred) == ("2027-03-01", True)


def test_another_years_value_is_no_answer():
    text = site("<p>Welcome.</p><h2>Alder 2019</h2>" + lines("Papers due: 1 March 2019"), name="Alder 2027")
    current = site("<p>Welcome.</p><h2>Alder 2027</h2>" + lines("Papers due: 1 March 2027"), name="Alder 2027")
    assert answer(text, "Paper deadline", "date") is None
    assert answer(current, "Paper deadline", "date").value == "2027-03-01"


def test_agreement_raises_confidence_and_even_rivals_leave_the_cell_empty():
    def found(*days):
        pages = {f"Notes{'x' * n}": lines(f"Regatta: {day} May 2027", "x" * (n + 1)) for n, day in enumerate(days)}
        return answer(site("<p>Welcome.</p>", **pages), "Date of the regatta", "date")

    assert found(1, 1, 2).value == "2027-05-01"
    assert found(1, 1, 2).confidence < found(1).confidence < found(1, 1).confidence
    assert found(1, 2) is None


def test_further_words_are_taken_for_the_question():
    text = site(lines("Rounders: 18:30", "Bowls: 19:15"))
    assert answer(text, "When the ball game starts", "time") is None
    assert answer(text, "When the ball game starts", "time", words=("bowls",)).value == "19:15"


PIECES = """5|31|2027|9999|May|Mon|/|-|–|:|.|,| | | |$|€|円|年|月|日|時|pm|to|free|Tel|+|@|a.test|٣|²|mıdday|ﬁ|(|)|。|due|fee|<br>|<p>|<h2>|</h2>|<s>|</s>|<li>|<table><tr><td>|<td>|<td colspan=2>|<tr><th>|</table>|<time datetime=9999-12-31>|</time>"""


@pytest.mark.slow
def test_any_jumble_gives_well_formed_answers_with_quotations():
    forms = {
        "date": r"(1[6-9]|20)\d\d-\d\d-\d\d",
        "time": r"[0-2]\d:[0-5]\d",
        "money": r"\d+(\.\d+)?",
        "text": r".{1,160}",
    }
    rng, given = random.Random(1), 0
    for _ in range(60):
        text = site("".join(rng.choices(PIECES.split("|"), k=150)), name="Alder 2027")
        for type_ in ValueType:
            assert best_passages(text, question("Fee due", type_), 2)
            if found := answer(text, "Fee due", type_):
                given += 1
                assert re.fullmatch(forms.get(type_, ".+"), found.value)
                assert found.quote.text
    assert given > 20
