"""How a site's crawl ended: its outcome, and the note that says what is missing and why."""

from dataclasses import dataclass, field

from webdir.crawl.remedies import remedy_at_start, remedy_for
from webdir.crawl.tally import Tally, Verdict
from webdir.store.records import Fault, Fetch


@dataclass
class Findings:
    """What a crawl notes on its way, beside the counts of its `Tally`."""

    start_troubles: list[tuple[bool, Verdict]] = field(default_factory=list)
    """What stopped a start URL, after whether its server answered at all."""
    gaps: list[str] = field(default_factory=list)
    """Why parts of the site were not reached."""
    remarks: list[str] = field(default_factory=list)


def verdict_at_start(fetch: Fetch) -> Verdict:
    """What a start URL that gave no page says of its site."""
    return _verdict(fetch, fetch.problem, remedy_at_start(fetch))


def failure(tally: Tally, findings: Findings, stop: Fetch | None) -> Verdict | None:
    """Why the crawl has nothing to publish, if so. `stop` is the fetch at which the site was given up."""
    _, at_start = max(findings.start_troubles, default=(False, Verdict("down", "no page")))
    if without_pages := tally.failure(at_start):
        return without_pages
    if not stop or stop.is_refusal:  # what a site gave before it shut the crawler out still holds
        return None
    if stop.location:
        return Verdict("moved", f"began to redirect its pages to {stop.location}")
    return _verdict(stop, f"stopped answering: {stop.problem}", remedy_for(stop))


def success(tally: Tally, findings: Findings, stop: Fetch | None, limit: str) -> Verdict:
    """`limit` names the one at which the crawl ended, if it did."""
    gaps = list(findings.gaps)
    if stop:
        gaps[:0] = [f"stopped giving pages: {stop.problem}", remedy_for(stop)]
    moves = sorted({f"a start URL {note}" for _, (outcome, note) in findings.start_troubles if outcome == "moved"})
    reached = f"limit of {limit} reached" if limit else ""
    note = _joined(reached, *gaps, *moves, *findings.remarks, *tally.remarks(with_remedy=not stop))
    if limit:
        return Verdict("limit", note)
    return Verdict("partial" if gaps or tally.has_gaps else "complete", note)


def _verdict(fetch: Fetch, problem: str, remedy: str) -> Verdict:
    if fetch.fault is Fault.OUR_MACHINE:
        return Verdict("unchecked", fetch.problem)
    is_blocked = fetch.fault is Fault.ROBOTS or (fetch.is_refusal and fetch.fault is not Fault.HOLDING_PAGE)
    return Verdict("blocked" if is_blocked else "down", _joined(problem, remedy))


def _joined(*parts: str) -> str:
    return "; ".join(filter(None, parts))
