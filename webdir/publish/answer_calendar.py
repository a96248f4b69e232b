"""The dates of the table of answers as an iCalendar file (RFC 5545), with an all-day event for each."""

import uuid
from datetime import UTC, date, datetime, timedelta

import icalendar

from webdir.analysis.listing import ListedSite
from webdir.answers.cell import Answer, AnswerTable, with_struck_marked
from webdir.answers.questions import Question, ValueType
from webdir.directory.model import Directory


def calendar_file(table: AnswerTable, directory: Directory, title: str) -> bytes:
    calendar = icalendar.Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//webdir//answers//EN")
    if title:
        calendar.add("name", _printable(title))
        calendar.add("x-wr-calname", _printable(title))
    for site in directory.sites:
        for question in table.questions:
            cell = table.cells[question.id, site.id]
            if question.type is ValueType.DATE and isinstance(cell, Answer):
                calendar.add_component(_event(cell, question, site))
    return bytes(calendar.to_ical())


def _event(answer: Answer, question: Question, site: ListedSite) -> icalendar.Event:
    day = date.fromisoformat(answer.value)
    event = icalendar.Event()
    # The id stays when the date changes, so that a subscriber's calendar moves the event.
    event.add("uid", str(uuid.uuid5(uuid.NAMESPACE_URL, f"{site.id}#{question.id}")))
    event.add("dtstamp", datetime.fromisoformat(site.crawled or "1970-01-01").replace(tzinfo=UTC))
    event.add("dtstart", day)
    event.add("dtend", day + timedelta(days=1))
    event.add("summary", _printable(f"{site.name}: {question.name}"))
    event.add("transp", "TRANSPARENT")
    if answer.quote.text:
        # Some calendars show a description as HTML.
        quote = with_struck_marked(answer.quote).replace("<", "‹").replace(">", "›")
        event.add("description", _printable(quote))
    if answer.url:
        event.add("url", _printable(answer.url))
    return event


def _printable(text: str) -> str:
    """RFC 5545 allows no control character in a value."""
    return "".join(character if character.isprintable() else " " for character in text)
