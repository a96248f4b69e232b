"""Why a page stands in a folder. `publish/wording.py` puts it into words."""

from dataclasses import dataclass
from enum import Enum, auto

from webdir.analysis.sections.section import LabelSource, Position, Section


class Reason(Enum):
    LABEL = auto()
    """One of its labels matches a phrase of the vocabulary. It quotes the label and the phrase."""
    PARENT = auto()
    """Its site puts it beneath the page of the parent folder, whose title it quotes."""
    POSITION = auto()
    SUBHEADING = auto()
    CUES = auto()
    RESEMBLANCE = auto()
    NARROWER = auto()
    """It is named as a kind of the purpose, as "Faculty" is of People."""
    NO_LIKELIER_PAGE = auto()
    ANCHOR_TEXT = auto()
    ADVISED = auto()
    """A language model filed it."""
    LABEL_OF_ADVISED = auto()
    """A language model filed other sites' pages of the same label here. It quotes the label."""
    BESIDE_ADVISED = auto()
    """The draft has it beside pages that a language model filed here."""
    PINNED = auto()
    CROSS_LISTED = auto()
    ADDED = auto()
    """The editor added the link by hand."""


@dataclass(frozen=True, slots=True)
class Evidence:
    reason: Reason
    quotes: tuple[str, ...] = ()
    source: LabelSource | None = None
    position: Position | None = None
    clicks: int = 0
    """The clicks that lead to a position."""


def position_of(section: Section) -> Evidence:
    return Evidence(Reason.POSITION, position=section.position, clicks=section.clicks)
