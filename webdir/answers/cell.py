"""One cell of the table: a site's answer to a question."""

from dataclasses import dataclass, field
from enum import StrEnum

from webdir.answers.questions import Question, ValueType
from webdir.answers.statements import Statement
from webdir.page.content import Text

MAX_CONFIDENCE = 0.99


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


def answer_from(statement: Statement, question: Question, site: str, confidence: float) -> Answer:
    found, quote = statement.found, statement.quote
    headings = (*statement.passage.trail[-1:], statement.column)
    return Answer(
        question=question.id,
        site=site,
        value=found.value,
        currency=found.currency,
        quote=Text(quote.text.replace("\n", " "), quote.marks),
        context=tuple(heading for heading in headings if heading not in quote.text),
        url=statement.page.url,
        link=statement.passage.link(statement.page.url),
        confidence=min(confidence, MAX_CONFIDENCE),
        is_year_inferred=found.is_inferred and question.type is ValueType.DATE,
    )
