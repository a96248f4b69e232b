"""The request that fills a site's row in the table of answers: the model chooses among retrieved passages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import chain
from typing import Any

from webdir.advice.conversation import BadReplyError, Context, Prompt, filled_prompt, json_value, quoted
from webdir.advice.site_lines import NAME_LENGTH, one_line
from webdir.analysis.listing import ListedSite
from webdir.answers.claims import Claim, Refusal, check_claim
from webdir.answers.questions import Question, ValueType
from webdir.answers.retrieval import Excerpt
from webdir.answers.site_text import SiteText

PASSAGES_A_QUESTION = 6
MAX_QUESTIONS_A_PROMPT = 10
MAX_LINE_LENGTH = 1000
MIN_SHARED_LINES = 2

_FORMS = {
    ValueType.DATE: "a date as YYYY-MM-DD; take a missing year from the rest of the site",
    ValueType.TIME: "a time of day as 24-hour HH:MM",
    ValueType.MONEY: "one amount in digits, with no currency sign or thousands separator, such as 1200.50; 0 if free",
    ValueType.NUMBER: "one number in digits",
    ValueType.PHONE: "one telephone number",
    ValueType.EMAIL: "one e-mail address",
    ValueType.TEXT: "an unbroken run of words out of your quotation, untranslated, that answers in full; "
    "at most 160 characters",
}
_REFUSALS = {
    Refusal.BAD_VALUE: "is not in the form that was asked for",
    Refusal.NO_SUCH_PAGE: "names no passage",
    Refusal.QUOTE_NOT_ON_PAGE: "has a quotation that is not in that passage",
    Refusal.VALUE_NOT_IN_QUOTE: "has a value that its quotation does not state",
}

Retrieved = Mapping[Question, Sequence[Excerpt]]
"""For each question, its passages, the likeliest first."""


@dataclass(frozen=True, slots=True)
class AnswerPrompt:
    prompt: Prompt
    questions: Sequence[Question]
    urls: Mapping[str, str]
    """Of each passage's page, by the passage's id."""


class AnswerRequest:
    def __init__(self, asked: AnswerPrompt, site: SiteText) -> None:
        self.prompt, self._asked, self._site = asked.prompt, asked, site
        self.accepted: dict[Question, Claim | None] = {}
        """The good answers, even of a reply that another answer has spoilt. None where the site does not say."""

    def read(self, reply: str) -> None:
        given = json_value(reply, "answers", dict)
        faults = []
        for question in self._asked.questions:
            try:
                if question.id not in given:
                    raise BadReplyError("is missing")
                self.accepted[question] = self._claim(given[question.id], question)
            except BadReplyError as fault:
                if question not in self.accepted:
                    faults.append(f"the answer to {quoted(question.id)} {fault}")
        if faults:
            raise BadReplyError("; ".join(faults))

    def _claim(self, answer: Any, question: Question) -> Claim | None:
        if answer is None or (isinstance(answer, dict) and answer.get("value", "") is None):
            return None
        if not isinstance(answer, dict):
            raise BadReplyError("is neither an object nor null")
        passage, quote, value = (_printable(answer.get(key, "")) for key in ("passage", "quote", "value"))
        if passage.upper() not in self._asked.urls:
            raise BadReplyError(_REFUSALS[Refusal.NO_SUCH_PAGE])
        claim = Claim(self._asked.urls[passage.upper()], quote, value)
        checked = check_claim(self._site, question, claim)
        if isinstance(checked, Refusal):
            raise BadReplyError(_REFUSALS[checked])
        return claim


def answer_prompts(site: ListedSite, heading: str, retrieved: Retrieved, context: Context) -> list[AnswerPrompt]:
    """As many questions to a prompt as fit. One that does not fit by itself goes with fewer passages."""
    batches: list[dict[Question, Sequence[Excerpt]]] = []
    for question, excerpts in retrieved.items():
        if batches and len(batches[-1]) < MAX_QUESTIONS_A_PROMPT:
            grown = batches[-1] | {question: excerpts}
            if context.holds(_prompt(site, heading, grown).prompt.text):
                batches[-1] = grown
                continue
        while len(excerpts) > 1 and not context.holds(_prompt(site, heading, {question: excerpts}).prompt.text):
            excerpts = excerpts[:-1]
        batches.append({question: excerpts})
    return [_prompt(site, heading, batch) for batch in batches]


def _prompt(site: ListedSite, heading: str, retrieved: Retrieved) -> AnswerPrompt:
    urls, blocks = {}, []
    for number, excerpt in enumerate(_merged(retrieved), 1):
        urls[f"S{number}"] = excerpt.url
        place = " > ".join(one_line(text, NAME_LENGTH) for text in (excerpt.title, *excerpt.trail))
        # The indent keeps a page's own words from passing for the start of a passage, or the end of them all.
        lines = [f"  {_printable(line)[:MAX_LINE_LENGTH]}" for line in excerpt.text.splitlines()]
        blocks.append("\n".join([f"Passage S{number}: {place} ({one_line(excerpt.url, 120)})", *lines]))
    questions = [f'"{question.id}": {question.ask} [{_FORMS[question.type]}]' for question in retrieved]
    text = filled_prompt(
        "answers", site=heading, day=site.crawled, passages="\n\n".join(blocks), questions="\n".join(questions)
    )
    return AnswerPrompt(Prompt(f"answers {site.id}", text), list(retrieved), urls)


def _merged(retrieved: Retrieved) -> list[Excerpt]:
    """Page by page. Different questions often find nearly the same passage, which is then shown once."""
    by_page: dict[str, list[Excerpt]] = {}
    for excerpt in chain.from_iterable(retrieved.values()):
        others = []
        for other in by_page.get(excerpt.url, ()):
            both = _continued(other, excerpt) or _continued(excerpt, other)
            if both:
                excerpt = both
            else:
                others.append(other)
        by_page[excerpt.url] = [*others, excerpt]
    return list(chain.from_iterable(by_page.values()))


def _continued(first: Excerpt, second: Excerpt) -> Excerpt | None:
    """The two as one, if the second begins within the first. Before that, it may repeat a table's headings."""
    lines, more = first.text.splitlines(), second.text.splitlines()
    start, more_start, shared = SequenceMatcher(None, lines, more, autojunk=False).find_longest_match()
    rest = more[more_start + shared :]
    begins_within = shared >= min(MIN_SHARED_LINES, len(more)) and set(more[:more_start]) <= {*lines, "…"}
    if not begins_within or (rest and start + shared < len(lines)):
        return None
    return replace(first, text="\n".join([*lines, *rest]))


def _printable(value: object) -> str:
    """A model may give a number for a string. Line ends stay, since a quotation may leave something out at one."""
    characters = (one if one.isprintable() or one == "\n" else " " for one in str(value))
    return "".join(characters).strip()
