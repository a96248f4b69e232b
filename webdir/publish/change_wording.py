"""A change in words, for the page, the feed and the report."""

from collections.abc import Callable
from dataclasses import replace

from webdir.answers.cell import with_struck_marked
from webdir.changes.change import Change, Kind
from webdir.page.content import Text

MAX_WHOLE_LENGTH = 40
"""Of longer words, a headline has only the part that differs."""


def label_key(change: Change) -> str:
    """The interface string that names the change. Words that were replaced need none."""
    if change.kind is not Kind.PASSAGE:
        return f"change_{change.kind}"
    if change.before.text and change.after.text:
        return ""
    return "change_added" if change.after.text else "change_removed"


def in_full(change: Change, text: Callable[[str], str]) -> str:
    """Such as "Fees › Student: S$1,200 → S$1,900". `text` gives an interface string."""
    label = text(label_key(change)) if label_key(change) else ""
    return ": ".join(filter(None, (label, " › ".join(change.context), _words(change))))


def in_brief(change: Change, text: Callable[[str], str]) -> str:
    """Such as "S$1,200 → S$1,900"."""
    if label_key(change):
        return in_full(change, text)
    old, new = change.differing()
    before, after = change.before.text[old].strip(), change.after.text[new].strip()
    is_short = max(len(change.before.text), len(change.after.text)) <= MAX_WHOLE_LENGTH
    return f"{before} → {after}" if before and after and not is_short else _words(change)


def with_gaps_shown(change: Change) -> Change:
    """An empty cell has a dash, as in the table of answers."""
    before, after = (words if words.text else Text("–") for words in (change.before, change.after))
    return replace(change, before=before, after=after)


def _words(change: Change) -> str:
    if change.kind is Kind.ANSWER:
        change = with_gaps_shown(change)
    return " → ".join(with_struck_marked(words) for words in (change.before, change.after) if words.text)
