import signal
from contextlib import nullcontext
from itertools import count

from scrapy.http import Response

from webdir.crawl import responses
from webdir.crawl.budget import cpu_budget, enforcing_budgets
from webdir.sites.site import Site


def test_a_page_that_takes_too_long_to_read_is_skipped(monkeypatch):
    monkeypatch.setattr(responses, "MAX_SECONDS", 0.05)
    monkeypatch.setattr(responses, "extract_page", lambda *arguments, **named: any(n < 0 for n in count()))
    site = Site(("http://a.test/",), ("a.test/",))
    with enforcing_budgets():
        fetch, page = responses.read(site.start[0], Response(site.start[0]), site, site.covers)
    assert (fetch.error, fetch.is_transient_failure, page) == ("past the limit on time to read", False, None)
    assert signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL


def test_unless_a_command_asks_for_it_no_signal_or_timer_is_touched():
    with cpu_budget(5):
        assert signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL
        assert signal.getitimer(signal.ITIMER_VIRTUAL) == (0, 0)


def test_a_page_with_many_links_gets_time_for_them(monkeypatch):
    budgets = []
    monkeypatch.setattr(responses, "cpu_budget", lambda seconds: nullcontext(budgets.append(seconds)))
    site = Site(("http://a.test/",), ("a.test/",))
    for links in 10, 50_000, 90_000:
        responses.read(site.start[0], Response(site.start[0], body=b"href " * links), site, site.covers)
    assert budgets == [5, 15, 15]
