"""Made-up answers and changes, on which `check_theme` tries the user's templates for those two views."""

from collections.abc import Callable

from webdir.answers.cell import Answer, AnswerTable, Gap, Origin
from webdir.answers.questions import Question, ValueType
from webdir.changes.change import Change, Kind, Update
from webdir.page.content import Mark, Text
from webdir.publish.change_exports import MAX_CHANGES_SHOWN
from webdir.publish.html.answer_pages import write_answers
from webdir.publish.html.change_pages import write_changes
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Writer

_EXTENDED = Text("1 May 3 May", (Mark("struck", 0, 5),))


def _write_sample_answers(catalog: DirectoryView, writer: Writer) -> None:
    """The first site has an answer of each origin, and the others have the gaps."""
    first, *others = [site.listed for site in catalog.sites]
    table = AnswerTable([Question(origin.value, "When is it?", ValueType.DATE, "Date") for origin in Origin])
    for origin, gap in zip(Origin, Gap, strict=False):
        table.cells[origin.value, first.id] = Answer(
            origin.value,
            first.id,
            "2000-05-03",
            quote=_EXTENDED,
            context=("Dates",),
            url=first.url,
            link=first.url,
            confidence=0.5,
            origin=origin,
            is_year_inferred=True,
        )
        table.cells |= {(origin.value, site.id): gap for site in others}
    write_answers(table, catalog, writer)


def _write_sample_changes(catalog: DirectoryView, writer: Writer) -> None:
    """The page as it is before any change, then with each kind of change, and with more than it shows."""
    write_changes([], catalog, writer)
    site = catalog.sites[0].listed
    each_kind = [Change(kind, Text("1 May"), _EXTENDED, ("Dates",)) for kind in Kind]
    time = "2000-01-01T00:00:00+00:00"
    updates = [
        Update(time, site.id, site.url, site.url, site.name, (catalog.folders[0].folder.id,), each_kind),
        Update(time, site.id, site.url, site.url, site.name, (), each_kind * MAX_CHANGES_SHOWN),
    ]
    write_changes(updates, catalog, writer)


SAMPLE_VIEWS: dict[str, Callable[[DirectoryView, Writer], None]] = {
    "answers": _write_sample_answers,
    "changes": _write_sample_changes,
}
