"""From an address as someone typed it to the URLs at which a crawl starts."""

import ipaddress
import re

from webdir import urls
from webdir.errors import WebdirError

_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:/|$))", re.IGNORECASE)
_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+\.?|\[[0-9a-f:.]+\])(?::\d+)?", re.ASCII)
# Slips that a URL parser lets through: it reads `2027` as an IP address, and `http://http://...` as the host `http`.
_SLIP = re.compile(r"\s|^https?://(?:https?:?/|\d+(?:\.\d*){0,2}(?:[:/]|$))", re.IGNORECASE)
_WRAPPING = "\"'“”‘’<>\u200b\ufeff"


def start_urls(entry: str, where: str) -> list[str]:
    """The URL as typed. Without a scheme it is http, which most hosts redirect, and then https."""
    _refuse_bare_ipv6(entry, where)
    has_scheme = _SCHEME.match(entry) is not None
    typed = [entry] if has_scheme else [f"{scheme}://{entry.removeprefix('//')}" for scheme in ("http", "https")]
    if re.match(r"[^/]*//[^/]*@", typed[0]):
        raise WebdirError(f"{where}: a start URL cannot hold a user name or password")
    resolved = [urls.resolve(url, url) for url in typed if not _SLIP.search(url)]
    found = [urls.without_fragment(url) for url in resolved if url]
    if not found or not _is_host(found[0].split("/")[2], has_scheme):
        raise WebdirError(f"{where}: {entry[:200]!r} is not an http or https URL, nor a file of them")
    if found[0].split("/")[2].startswith("*"):
        raise WebdirError(f"{where}: {entry[:200]!r} has a star, which only a scope may have")
    return found


def is_start_url(entry: str) -> bool:
    try:
        start_urls(unwrapped(entry), "")
    except WebdirError:
        return False
    return True


def unwrapped(entry: str) -> str:
    """Without the spaces, quotation marks and invisible characters that copying leaves around it."""
    return entry.strip().strip(_WRAPPING)


def _is_host(host: str, has_scheme: bool) -> bool:
    # With a scheme, a host of one word is deliberate: an intranet name.
    return _HOST.fullmatch(host.removeprefix("*.")) is not None or (has_scheme and host.isascii())


def _refuse_bare_ipv6(entry: str, where: str) -> None:
    """Without brackets, the last group of an IPv6 address could be a port."""
    host = entry.rpartition("://")[2].partition("/")[0]
    try:
        ipaddress.IPv6Address(host)
    except ValueError:
        return
    raise WebdirError(f"{where}: write an IPv6 address in brackets, as [{host}]")
