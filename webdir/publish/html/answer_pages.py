"""The table of sites by questions."""

import json
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_currency, format_decimal

from webdir.answers.cell import Answer, AnswerTable, Gap
from webdir.answers.knowledge import locale_of
from webdir.answers.questions import Question, ValueType
from webdir.publish.answer_exports import has_dates
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Pager, Writer, by_count

MAX_SITES_PER_PAGE = 100
MAX_CELLS_PER_PAGE = 400

_FIRST = "answers/index.html"


@dataclass(frozen=True, slots=True)
class CellView:
    answer: Answer | None = None
    gap: Gap | None = None
    shown: str = ""
    """The value as the site's language writes it."""


def write_answers(table: AnswerTable, catalog: DirectoryView, writer: Writer) -> None:
    locale = locale_of(writer.theme.language.partition("-")[0])
    macros = writer.theme.macros("answer_rows.html")
    rows = []
    for site in catalog.sites:
        cells = [_view(table.cells[question.id, site.listed.id], question, locale) for question in table.questions]
        rows.append(macros.row(site, cells, "../"))

    size = min(MAX_SITES_PER_PAGE, MAX_CELLS_PER_PAGE // len(table.questions))
    parts = by_count(rows, size)
    writer.pages(
        "answers.html",
        _FIRST,
        parts,
        questions=table.questions,
        size=size,
        has_calendar=has_dates(table),
        site_finder=writer.rows.site_finder(by_count(catalog.sites, size), Pager(_FIRST)),
    )
    if len(parts) > 1:
        # Sorting needs the rows of every page. They are a script, since a page opened from disk may fetch nothing.
        writer.save("answers/rows.js", f"window.webdirAnswerRows = {json.dumps(rows)};\n".encode())


def _view(cell: Answer | Gap, question: Question, locale: Locale) -> CellView:
    if isinstance(cell, Gap):
        return CellView(gap=cell)
    if question.type is ValueType.DATE:
        return CellView(cell, shown=format_date(date.fromisoformat(cell.value), locale=locale))
    if question.type is ValueType.MONEY:
        return CellView(cell, shown=_price(Decimal(cell.value), cell.currency, locale))
    return CellView(cell, shown=cell.value)


def _price(amount: Decimal, currency: str, locale: Locale) -> str:
    digits = "#,##0" if amount == amount.to_integral_value() else "#,##0.00#"
    if len(currency) == 3 and currency.isupper():
        shown = format_currency(amount, currency, f"¤{digits}", locale=locale, currency_digits=False)
        # A bare "$" is kept for prices whose site does not say which dollar it means.
        return shown.replace("$", "US$") if currency == "USD" and shown.startswith("$") else shown
    return f"{currency}{format_decimal(amount, digits, locale=locale)}"
