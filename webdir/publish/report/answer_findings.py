"""The report's chapters on the table of answers."""

from collections.abc import Iterator
from datetime import UTC, datetime

from webdir.answers.cell import UNSURE_BELOW, Answer, AnswerTable, Edit, with_struck_marked
from webdir.directory.curation.file_format import lines
from webdir.publish.report.findings import Chapter, Finding, Review


def answer_chapters(review: Review) -> list[Chapter]:
    table, seen = review.answers, review.seen_sources
    if table is None:
        return []
    changed = [_changed(review, edit) for edit in table.edits if edit.is_quote_gone or seen.has_changed(edit)]
    advice = "Your rule still holds, but the site no longer says what it said when you made it."
    unsure_advice = f"These are published, with a confidence under {UNSURE_BELOW}."
    return [
        Chapter("changed-sources", "Corrected answers whose source has changed", advice, changed),
        Chapter("unsure-answers", "Unsure answers", unsure_advice, _unsure(review, table)),
    ]


def _changed(review: Review, edit: Edit) -> Finding:
    place = {"question": edit.question.id, "site": edit.site}
    checked = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S")
    detail = f"You set it to {edit.rule.value}." if edit.answer else "You cleared it."
    if edit.is_quote_gone:
        detail += f" Your quotation “{edit.rule.quote}” is not on the site."
    now = edit.overruled
    detail += f" Without your rule it would be {_stated(now)}" if now else " Without your rule it would be empty."

    kept: dict[str, str | bool] = {"value": edit.rule.value} if edit.answer else {"clear": True}
    if edit.rule.url:
        kept["url"] = edit.rule.url
    fixes = {"Keep mine": lines("answer", **place, **kept, checked=checked)}
    if now:
        fixes["Take the site's"] = lines("answer", **place, value=_typed(now), url=now.url, checked=checked)
    source = now or edit.answer
    return Finding(edit.question.name, review.site_names[edit.site], source.link if source else "", detail, fixes)


def _unsure(review: Review, table: AnswerTable) -> Iterator[Finding]:
    names = {question.id: question.name for question in table.questions}
    for answer in sorted(table.answers, key=lambda answer: answer.confidence):
        if answer.is_unsure:
            place = {"question": answer.question, "site": answer.site}
            fixes = {
                "Confirm it": lines("answer", **place, value=_typed(answer), url=answer.url),
                "Clear it": lines("answer", **place, clear=True),
            }
            detail = f"Confidence {answer.confidence:.2f}: {_stated(answer)}"
            yield Finding(names[answer.question], review.site_names[answer.site], answer.link, detail, fixes)


def _stated(answer: Answer) -> str:
    return f"{_typed(answer)}, from “{with_struck_marked(answer.quote)}”."


def _typed(answer: Answer) -> str:
    return f"{answer.value} {answer.currency}".strip()
