"""Redirects to a sign-on host. A public site may send each new visitor there, only to be sent straight back."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from ipaddress import ip_address
from urllib.parse import parse_qsl, unquote, urlsplit

from webdir import urls
from webdir.crawl.checks import Check, Probe, signs
from webdir.crawl.responses import Answer
from webdir.store.records import Fault, Fetch

MAX_HOPS = 8
MAX_DEAD_ENDS = 3
"""A sign-on page that has kept the crawler this often in a row is not asked again."""

_SAML_PARAMETERS = {"samlrequest", "relaystate"}


class SignOnFollower:
    def __init__(self, owns: Callable[[str], bool]) -> None:
        self._owns = owns
        self._dead_ends: Counter[str] = Counter()

    def settle(self, answer: Answer, *, is_start: bool) -> Check[Answer]:
        """What a visitor who does not sign in gets in the end. Any other kind of answer is returned as it is."""
        fetch, target = answer.fetch, answer.fetch.location
        if not fetch.is_temporary_redirect:
            return answer
        is_sign_in, is_inside = signs.is_sign_in(target), self._owns(target)
        if is_inside and (not is_sign_in or signs.is_sign_in(fetch.url)):
            return answer
        if not names_way_back(target, fetch.url):
            # Within a site, this is how a link "My account" leads to the login page, which is one of its pages.
            return _refused(fetch) if is_sign_in and (is_start or not is_inside) else answer

        gate = urls.location(target)
        if self._dead_ends[gate] >= MAX_DEAD_ENDS:
            return _refused(fetch) if is_sign_in else answer
        hops = yield from _follow(fetch)
        last = hops[-1]
        if last.fetch.url == fetch.url and not last.fetch.location:
            del self._dead_ends[gate]
            return last
        asks_password = bool(last.page and last.page.has_login)
        if last.page and self._owns(last.fetch.url) and not (asks_password or signs.is_sign_in(last.fetch.url)):
            return Answer(replace(fetch, location=last.fetch.url))
        self._dead_ends[gate] += 1
        is_circle = bool(last.fetch.location)
        if is_circle or asks_password or any(signs.is_sign_in(hop.fetch.url) for hop in hops):
            return _refused(fetch)
        return answer


def _follow(fetch: Fetch) -> Check[list[Answer]]:
    hops = [Answer(fetch)]
    while (target := hops[-1].fetch.location) and len(hops) <= MAX_HOPS and _may_ask(target, fetch.url):
        hops.append((yield Probe(target)))
    return hops


def names_way_back(target: str, url: str) -> bool:
    """Whether the query of a redirect's target tells it to send the visitor back to `url`, or to its host.

    >>> names_way_back("https://id.example/cas?service=https%3A%2F%2Fa.example%2F", "https://a.example/x")
    True
    >>> names_way_back("https://new.example/?utm_source=a.example", "https://a.example/")
    False
    """
    parts = urlsplit(url)
    host = parts.netloc.removeprefix("www.")
    for name, value in parse_qsl(urlsplit(target).query):
        address = unquote(value).replace("//www.", "//")
        if name.lower() in _SAML_PARAMETERS or f"//{host}" in address or address.partition("?")[0] == parts.path:
            return True
    return False


def _may_ask(target: str, url: str) -> bool:
    """A site cannot send the crawler to an address of the crawler's own machine or network."""
    host = urlsplit(target).hostname or ""
    if host == urlsplit(url).hostname:
        return True
    with suppress(ValueError):
        return ip_address(host).is_global
    return "." in host.rstrip(".") and not host.rstrip(".").endswith((".localhost", ".internal", ".local"))


def _refused(fetch: Fetch) -> Answer:
    place = fetch.location.partition("?")[0]
    return Answer(Fetch(fetch.url, fetch.status, error=Fault.SIGN_IN.worded(f"at {urls.permalink(place)}")))
