"""The cells that the editor sets or clears, and noticing when a site has changed beneath one."""

from collections.abc import Sequence
from dataclasses import replace

from webdir.analysis.summary import SiteSummary
from webdir.answers.cell import Answer, Edit, Origin
from webdir.answers.choice import Candidate, answer_from
from webdir.answers.claims import page_at, places_of, quoting, typed_value
from webdir.answers.questions import Question, ValueType
from webdir.answers.site_text import SiteText
from webdir.answers.values import same_value
from webdir.answers.values.found import Found
from webdir.directory.curation.rules import AnswerRule
from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean

MIN_SOURCE_SCORE = -2.0

_EXPECTED = {
    ValueType.DATE: "a day such as 2027-03-01",
    ValueType.TIME: "a time such as 09:30",
    ValueType.MONEY: 'one amount, such as 1200.50 or "1200.50 EUR"',
    ValueType.NUMBER: "one number",
    ValueType.PHONE: "a telephone number",
    ValueType.EMAIL: "an e-mail address",
    ValueType.TEXT: "text of at most 160 characters",
}


def check_values(rules: Sequence[AnswerRule], questions: Sequence[Question]) -> None:
    """Refuse a value that is not of its question's type."""
    by_id = {question.id.casefold(): question for question in questions}
    for rule in rules:
        if rule.value and rule.question.casefold() in by_id:
            _value_of(rule, by_id[rule.question.casefold()])


class EditorsCells:
    """The last rule for each cell."""

    def __init__(
        self, rules: Sequence[AnswerRule], questions: Sequence[Question], sites: Sequence[SiteSummary]
    ) -> None:
        self.warnings: list[str] = []
        self._rules: dict[str, dict[str, AnswerRule]] = {site.id: {} for site in sites}
        ids = {question.id.casefold(): question.id for question in questions}
        for rule in rules:
            named = [rule.site] if rule.site in self._rules else [site.id for site in sites if rule.names(site.site)]
            if rule.question.casefold() not in ids:
                hint = did_you_mean(rule.question, ids)
                self.warnings.append(f"{rule.where}: no question has the id {rule.question!r}{hint}")
            elif not named:
                hint = did_you_mean(rule.site, list(self._rules))
                self.warnings.append(f"{rule.where}: no listed site is {rule.site!r}{hint}")
            else:
                self._rules[named[0]][ids[rule.question.casefold()]] = rule

    def rules(self, site: str) -> list[AnswerRule]:
        return list(self._rules[site].values())

    def apply(
        self, question: Question, site: SiteText, found: Answer | None, candidates: list[Candidate]
    ) -> Edit | None:
        rule = self._rules[site.id].get(question.id)
        if rule is None or not (rule.value or rule.clear):
            return None
        is_read = any(page.passages for page in site.pages)
        edit = Edit(rule, question, site.id, None, found, is_site_read=is_read)
        if not rule.value:
            return edit

        value = _value_of(rule, question)
        answer = Answer(question.id, site.id, value.value, value.currency, origin=Origin.EDITOR)
        sourced = _quoted(rule, answer, site) if rule.quote else _stated(rule, answer, question, site, candidates)
        link = "" if rule.url in site.withheld else rule.url
        answer = sourced or replace(answer, url=link, link=link)
        if question.type is ValueType.MONEY and not answer.currency and found:
            answer = replace(answer, currency=found.currency)
        return replace(edit, answer=answer, is_quote_gone=is_read and bool(rule.quote) and not sourced)


def _value_of(rule: AnswerRule, question: Question) -> Found:
    value = typed_value(rule.value, question.type)
    if value is None:
        raise WebdirError(f"{rule.where}: value must be {_EXPECTED[question.type]}, not {rule.value[:200]!r}")
    return value


def _quoted(rule: AnswerRule, answer: Answer, site: SiteText) -> Answer | None:
    for page in filter(None, [page_at(site, rule.url)]) if rule.url else site.pages:
        for stretches in places_of(rule.quote, page):
            return quoting(stretches, page, answer)
    return None


def _stated(
    rule: AnswerRule, answer: Answer, question: Question, site: SiteText, candidates: list[Candidate]
) -> Answer | None:
    """The site's own words for the editor's value, if it has some that fit the question at all."""
    for candidate in candidates:
        statement = candidate.statement
        is_on_page = not rule.url or statement.page is page_at(site, rule.url)
        if (
            is_on_page
            and candidate.score >= MIN_SOURCE_SCORE
            and same_value(answer.value, statement.found.value, question.type)
        ):
            stated = answer_from(statement, question, site.id, 1.0)
            currency = answer.currency or stated.currency
            return replace(stated, value=answer.value, currency=currency, confidence=1.0, origin=Origin.EDITOR)
    return None
