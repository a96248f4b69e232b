"""Asking for the table of answers: each cell whose question or whose passages have changed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from webdir.advice.answer_request import PASSAGES_A_QUESTION, AnswerRequest, Retrieved, answer_prompts
from webdir.advice.asker import Asker
from webdir.advice.conversation import BadReplyError, Context, estimated_tokens, size_in_words
from webdir.analysis.listing import ListedSite
from webdir.answers.advised_claims import question_digest
from webdir.answers.claims import Claim
from webdir.answers.questions import Question
from webdir.answers.retrieval import Excerpt, best_passages
from webdir.answers.site_text import SiteReader
from webdir.directory.advised.advice_file import Advice, AdvisedAnswer
from webdir.directory.folder_ids import digest
from webdir.helpers.messages import counted


class AnswerStep:
    """It adds to `advice`. `headings` has the line that introduces each site to the model, by the site's id."""

    def __init__(
        self,
        advice: Advice,
        questions: Sequence[Question],
        sites: Sequence[ListedSite],
        headings: Mapping[str, str],
        reader: SiteReader,
        context: Context,
    ) -> None:
        self._advice, self._questions, self._headings = advice, questions, headings
        self._reader, self._context = reader, context
        self._due: list[tuple[ListedSite, Retrieved]] = []
        for site in sites:
            retrieved = self._changed(site) if site.id in headings else {}
            if retrieved:
                self._due.append((site, retrieved))

    def plan(self) -> str:
        sizes = []
        for site, retrieved in self._due:
            prompts = answer_prompts(site, self._headings[site.id], retrieved, self._context)
            sizes += [estimated_tokens(one.prompt.text) for one in prompts]
        if not sizes:
            return ""
        cells = counted(sum(len(retrieved) for _, retrieved in self._due), "answer")
        return (
            f"your questions and up to {PASSAGES_A_QUESTION} passages for each of {cells} of "
            f"{counted(len(self._due), 'site')}: {size_in_words(sizes)}"
        )

    def run(self, asker: Asker) -> None:
        for site, retrieved in self._due:
            text = self._reader.read(site, self._questions)
            for prompt in answer_prompts(site, self._headings[site.id], retrieved, self._context):
                request = AnswerRequest(prompt, text)
                with asker.attempt(f"{site.id} keeps some answers as they were"):
                    try:
                        asker.ask(request)
                    except BadReplyError:
                        self._keep(request.accepted, site, retrieved, asker)
                        raise
                    self._keep(request.accepted, site, retrieved, asker)

    def _changed(self, site: ListedSite) -> Retrieved:
        """An answer whose passages are the same as before is noted as holding for this crawl too."""
        text = self._reader.read(site, self._questions)
        retrieved = {}
        for question in self._questions:
            excerpts = best_passages(text, question, PASSAGES_A_QUESTION)
            earlier = self._advice.answers.get((question.id, site.id), AdvisedAnswer())
            if (earlier.asked, earlier.seen) == (question_digest(question), _passages_digest(excerpts)):
                self._advice.answers[question.id, site.id] = replace(earlier, crawled=site.crawled)
            elif excerpts:
                retrieved[question] = excerpts
        return retrieved

    def _keep(
        self, claims: Mapping[Question, Claim | None], site: ListedSite, retrieved: Retrieved, asker: Asker
    ) -> None:
        for question, claim in claims.items():
            asked, seen = question_digest(question), _passages_digest(retrieved[question])
            answer = AdvisedAnswer(model=asker.model.name, crawled=site.crawled, asked=asked, seen=seen)
            if claim:
                answer = replace(answer, value=claim.value, quote=claim.quote, url=claim.url)
            self._advice.answers[question.id, site.id] = answer
        if claims:
            asker.say(f"{site.id}: {sum(map(bool, claims.values()))} of {counted(len(claims), 'question')} answered")


def _passages_digest(excerpts: Sequence[Excerpt]) -> str:
    return digest("\n".join(sorted(f"{excerpt.url} {excerpt.text}" for excerpt in excerpts)))
