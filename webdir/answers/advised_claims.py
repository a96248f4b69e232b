"""The answers in an advice file that still apply."""

from collections.abc import Sequence

from webdir.analysis.summary import SiteSummary
from webdir.answers.claims import Claim
from webdir.answers.questions import Question
from webdir.directory.advised.advice_file import Advice
from webdir.directory.folder_ids import digest


def question_digest(question: Question) -> str:
    return digest(f"{question.type} {question.ask}")


def advised_claims(
    advice: Advice, questions: Sequence[Question], sites: Sequence[SiteSummary]
) -> dict[tuple[str, str], Claim | None]:
    """By the ids of a question and a site. None where the model found that the site does not say.

    A claim can be checked against a later crawl. That a site does not say cannot, so it holds only for its own crawl.
    """
    claims: dict[tuple[str, str], Claim | None] = {}
    for question in questions:
        for site in sites:
            answer = advice.answers.get((question.id, site.id))
            if answer is None or answer.asked != question_digest(question):
                continue
            if answer.value:
                claims[question.id, site.id] = Claim(answer.url, answer.quote, answer.value)
            elif answer.crawled == site.listing.crawled:
                claims[question.id, site.id] = None
    return claims
