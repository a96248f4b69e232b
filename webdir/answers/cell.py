"""The table and its cells, as the publishers get them. This module is quick to import; the search is not."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from enum import StrEnum
from typing import Any, Self

from webdir.answers.questions import Question
from webdir.directory.curation.rules import AnswerRule
from webdir.page.content import Text
from webdir.text.phrases import bare

UNSURE_BELOW = 0.7

Place = tuple[str, str]
"""The ids of a question and of a site."""


class Origin(StrEnum):
    WEBDIR = "webdir"
    MODEL = "model"
    EDITOR = "editor"


@dataclass(frozen=True, slots=True)
class Answer:
    question: str
    site: str
    value: str
    """YYYY-MM-DD, HH:MM, a bare amount or a short text, by the question's type."""
    currency: str = ""
    """An ISO 4217 code, or the sign as the site writes it where that does not tell which currency is meant."""
    quote: Text = field(default_factory=Text)
    """With " | " between the cells or lines that it is made of. Only an editor's answer may have none."""
    context: tuple[str, ...] = ()
    """The heading and the table column that the quotation stands under."""
    url: str = ""
    link: str = ""
    """The URL with a fragment that scrolls to the quotation's passage."""
    confidence: float = 1.0
    origin: Origin = Origin.WEBDIR
    is_year_inferred: bool = False

    @property
    def is_unsure(self) -> bool:
        return self.confidence < UNSURE_BELOW


class Gap(StrEnum):
    """Why a cell is empty."""

    NOT_FOUND = "not_found"
    PARTLY_READ = "partly_read"
    """Nothing was found, but some of the site was not crawled, not stored or may not be quoted."""
    NOT_READ = "not_read"
    CLEARED = "cleared"
    """By the editor."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A rule as it was applied."""

    rule: AnswerRule
    question: Question
    site: str
    answer: Answer | None
    """None where the rule clears the cell."""
    overruled: Answer | None
    """What the cell would have without the rule."""
    is_quote_gone: bool = False
    """Whether the rule has a quotation that the site does not have."""
    is_site_read: bool = True

    @property
    def key(self) -> str:
        """It changes with any change to the rule, but not with its place in the file."""
        return _digest(self.site, *astuple(self.rule)[1:])

    @property
    def source(self) -> str:
        """It changes when the site says something else on the matter."""
        said = [self.overruled.value if self.overruled else ""]
        said += [bare(answer.quote.live) if answer else "" for answer in (self.overruled, self.answer)]
        return _digest(*said)


@dataclass(frozen=True, slots=True)
class SeenSources:
    """What the sites said when each rule was first applied. Only digests are kept, since the file is published."""

    by_rule: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(dict(state.get("sources", {})))

    def state(self) -> dict[str, Any]:
        return {"sources": dict(self.by_rule)}

    def has_changed(self, edit: Edit) -> bool:
        return edit.is_site_read and self.by_rule.get(edit.key, edit.source) != edit.source

    def after(self, edits: Iterable[Edit]) -> "SeenSources":
        """A change goes on being reported until the editor changes the rule."""
        known = [edit for edit in edits if edit.is_site_read or edit.key in self.by_rule]
        return SeenSources({edit.key: self.by_rule.get(edit.key, edit.source) for edit in known})


@dataclass(slots=True)
class AnswerTable:
    questions: Sequence[Question]
    cells: dict[Place, Answer | Gap] = field(default_factory=dict)
    """One for each question and listed site."""
    edits: list[Edit] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """The rules and hints that could not be applied. They are for the editor, and are not published."""

    @property
    def answers(self) -> list[Answer]:
        return [cell for cell in self.cells.values() if isinstance(cell, Answer)]


def with_struck_marked(text: Text) -> str:
    return "".join(f"~~{part}~~" if is_struck else part for part, is_struck in text.runs())


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]
