"""The table as a build publishes it, and the editor's rules for it."""

import csv
import json
from datetime import date

import icalendar
import pytest

from tests.support.stores import write_store
from webdir.build import build_directory
from webdir.errors import WebdirError
from webdir.options import Options

pytestmark = pytest.mark.slow

QUESTIONS = """
[[question]]
id = "due"
ask = "Paper deadline"
type = "date"
[[question]]
id = "fee"
ask = "Registration fee"
type = "money"
"""
DUE = "<h2 id=dates>Dates</h2><p>Papers due: 1 March 2027</p>"


def page(title, body, head=""):
    return f"<html lang=en><head><title>{title}</title>{head}</head><body><main><p>Welcome, all.</p>{body}</main>"


def build(folder, sites, rules="", **store):
    """The cells by question and site: each answer's record, or why there is none."""
    (folder / "questions.toml").write_text(QUESTIONS)
    (folder / "curation.toml").write_text(rules)
    write_store(folder / "crawl.sqlite", {f"http://{host}/": pages for host, pages in sites.items()}, **store)
    options = Options(output=folder / "site", questions=folder / "questions.toml", curation=folder / "curation.toml")
    build_directory([folder / "crawl.sqlite"], options)
    document = json.loads((folder / "site/answers.json").read_text())
    cells = {(cell["question"], cell["site"]): cell["reason"] for cell in document["empty"]}
    return cells | {(cell["question"], cell["site"]): cell for cell in document["answers"]}


def report(folder):
    return (folder / "site-review.html").read_text()


def test_every_file_has_the_answer_as_text(tmp_path):
    line = "=1+1; &lt;img src=x&gt; Papers due: <s>2 February 2027</s> 1 March 2027"
    data = '<script type="application/ld+json">{"@type": "Event", "name": "Alder", "offers": '
    data += '{"@type": "Offer", "price": 40, "priceCurrency": "EUR"}}</script>'
    cells = build(tmp_path, {"a.test": {"": page("Alder", f"<p>{line}</p>", data)}})
    quote = "=1+1; <img src=x> Papers due: ~~2 February 2027~~ 1 March 2027"
    assert (cells["due", "a.test"]["value"], cells["due", "a.test"]["quote"]) == ("2027-03-01", quote)
    assert (cells["fee", "a.test"]["value"], cells["fee", "a.test"]["currency"]) == ("40", "EUR")

    html = (tmp_path / "site/answers/index.html").read_text()
    assert "&lt;img src=x&gt; Papers due: <del>2 February 2027</del>" in html
    assert "Mar 1, 2027" in html
    assert "€40" in html
    assert 'href="answers/index.html"' in (tmp_path / "site/index.html").read_text()
    with (tmp_path / "site/answers.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["quote"] == f"'{quote}"
    (event,) = icalendar.Calendar.from_ical((tmp_path / "site/answers.ics").read_bytes()).walk("VEVENT")
    assert (event["summary"], event["dtstart"].dt) == ("Alder: Paper deadline", date(2027, 3, 1))


def test_what_may_not_be_quoted_or_could_not_be_read_is_not_called_no_answer(tmp_path):
    linked = page("Home", '<a href="dates">Dates</a>')
    sites = {
        "silent.test": {"": page("Silent", "")},
        "down.test": {"": 503},
        "limit.test": {"": page("Limit", "")},
        "nosnippet.test": {"": linked, "dates": page("Dates", DUE, '<meta name="robots" content="nosnippet">')},
        "noindex.test": {"": linked, "dates": page("Dates", DUE, '<meta name="robots" content="noindex">')},
        "excluded.test": {"": linked, "dates": page("Dates", DUE)},
        "section.test": {"": page("Section", f'<a href="#dates">Dates</a>{DUE}')},
        "open.test": {"": linked, "dates": page("Dates", DUE.replace("1 March", "9 March"))},
    }
    rules = '[[page]]\nurl = ["http://excluded.test/dates", "http://section.test/#dates"]\nexclude = true\n'
    outcomes = {"http://down.test/": ("down", "HTTP 503"), "http://limit.test/": ("limit", "cut off")}
    cells = build(tmp_path, sites, rules, outcomes=outcomes)
    assert cells.pop(("due", "open.test"))["value"] == "2027-03-09"
    assert {site.partition(".")[0]: cell for (question, site), cell in cells.items() if question == "due"} == {
        "silent": "not_found",
        "down": "not_read",
        "limit": "partly_read",
        "nosnippet": "partly_read",
        "noindex": "not_found",
        "excluded": "not_found",
        "section": "not_found",
    }


def test_the_editors_cell_lasts_and_a_change_beneath_it_is_reported_until_checked(tmp_path):
    def sites(day):
        return {"a.test": {"": page("Alder", f"<p>Papers due: {day} March 2027</p><p>Registration fee: $40</p>")}}

    rules = '[[answer]]\nquestion = "fee"\nsite = "a.test"\nclear = true\n'
    rules += '[[answer]]\nquestion = "dua"\nsite = "a.test"\nclear = true\n'
    rules += '[[answer]]\nquestion = "due"\nsite = "http://a.test/"\nvalue = 2027-03-02\n'
    cells = build(tmp_path, sites(1), rules)
    assert (cells["due", "a.test"]["value"], cells["due", "a.test"]["origin"]) == ("2027-03-02", "editor")
    assert cells["fee", "a.test"] == "cleared"
    assert "no question has the id" in report(tmp_path)
    assert "You set it" not in report(tmp_path)

    for _ in range(2):
        assert build(tmp_path, sites(8), rules)["due", "a.test"]["value"] == "2027-03-02"
        assert "You set it to 2027-03-02. Without your rule it would be 2027-03-08" in report(tmp_path)
        assert "You cleared it" not in report(tmp_path)
    build(tmp_path, sites(8), rules + "checked = 2027-01-01\n")
    assert "You set it" not in report(tmp_path)


def test_the_editors_quotation_is_published_only_while_the_site_has_it(tmp_path):
    rules = '[[answer]]\nquestion = "fee"\nsite = "a.test"\nvalue = "40 EUR"\nquote = "forty euros"\n'
    cell = build(tmp_path, {"a.test": {"": page("Alder", "<p>It is forty euros.</p>")}}, rules)["fee", "a.test"]
    assert (cell["value"], cell["currency"], cell["quote"]) == ("40", "EUR", "It is forty euros.")
    cell = build(tmp_path, {"a.test": {"": page("Alder", "<p>It is fifty euros.</p>")}}, rules)["fee", "a.test"]
    assert (cell["value"], cell["quote"]) == ("40", "")
    assert "is not on the site" in report(tmp_path)


def test_a_value_of_the_wrong_type_stops_the_build(tmp_path):
    rules = '[[answer]]\nquestion = "due"\nsite = "a.test"\nvalue = "3/4/2027"\n'
    with pytest.raises(WebdirError, match="answer 1: value must be a day such as 2027-03-01"):
        build(tmp_path, {"a.test": {"": page("Alder", DUE)}}, rules)
    assert not (tmp_path / "site/index.html").exists()
