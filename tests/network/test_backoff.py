"""How long a host that answers 429 is left alone, on a clock of the test's own."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings

from webdir.crawl.middlewares import backoff


@pytest.fixture
def host(monkeypatch):
    """`host.answer(status)` returns the request that got it, when the pause has passed. `host.waits` has the pauses."""
    clock = SimpleNamespace(now=1000, waits=[])

    def pause(crawler, slot, until):
        clock.waits.append(until - clock.now)
        clock.now = until

    def answer(status):
        request = Request("http://a.test/", meta={"download_slot": "a.test"})
        middleware._downloaded(Response(request.url, status=status), request)
        return request

    monkeypatch.setattr(backoff, "monotonic", lambda: clock.now)
    monkeypatch.setattr(backoff.internals, "pause_slot", pause)
    middleware = backoff.BackoffMiddleware(Mock(settings=Settings()))
    clock.answer = answer
    return clock


def test_pauses_double_and_begin_anew_after_an_answer(host):
    for status in 429, 429, 429, 200, 429, 503:
        host.answer(status)
    assert host.waits == [1, 2, 4, 1]


def test_a_host_for_which_waiting_was_in_vain_gets_only_short_pauses(host):
    requests = [host.answer(429) for _ in range(8)]
    assert [request.meta.get("dont_retry", False) for request in requests] == [False] * 6 + [True] * 2
    assert requests[0].meta["max_retry_times"] == 6
    for status in 200, 429, 429, 429, 429:
        host.answer(status)
    assert host.waits == [1, 2, 4, 8, 16, 32, 1, 2]
