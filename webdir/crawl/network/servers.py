"""The machines behind host names: which names share one, and whether a failure to reach one is our own."""

import socket
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from time import monotonic
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from scrapy.settings import BaseSettings
from scrapy.utils.asyncio import call_later
from scrapy.utils.defer import deferred_from_coro, maybe_deferred_to_future
from tldextract import TLDExtract
from twisted.internet.defer import DeferredList, DeferredSemaphore
from twisted.internet.threads import deferToThread

from webdir.crawl.network import causes
from webdir.options import Options
from webdir.sites.site import Site
from webdir.store.records import Fault

Address = tuple[socket.AddressFamily, str]

LOOKUPS_AT_ONCE = 8
MAX_SECONDS_OF_LOOKUPS = 20

_NO_NAME_SERVER = Fault.OUR_MACHINE.worded("gets no answer from its name server: check its connection")


class ServerLimit:
    """Lets each server have `places` requests at a time. A request keeps its place for at least `seconds`."""

    def __init__(self, places: int, seconds: float) -> None:
        self._seconds = seconds
        self._places: dict[str, DeferredSemaphore] = defaultdict(lambda: DeferredSemaphore(places))

    def is_full(self, server: str) -> bool:
        return not self._places[server].tokens

    async def enter(self, server: str) -> None:
        await maybe_deferred_to_future(self._places[server].acquire())

    def leave(self, server: str, sent: float | None) -> None:
        """`sent` is when the request went out, if it did."""
        rest = 0 if sent is None else sent + self._seconds - monotonic()
        if rest > 0:
            call_later(rest, self._places[server].release)
        else:
            self._places[server].release()


class AddressBook:
    """Looks each host up once. Twisted does so too when it connects, but does not tell the address or the error."""

    def __init__(self) -> None:
        self._addresses: dict[str, list[Address]] = {}
        self._errors: dict[str, OSError] = {}

    async def server_at(self, host: str, port: int | None, *, is_proxied: bool) -> str:
        """Equal for the names that lead to one server."""
        server = domain_of(host) if is_proxied else await self.server_of(host)
        return server if port in (None, 80, 443) else f"{server} {port}"

    async def server_of(self, host: str) -> str:
        """The host's address, or its name if it has none."""
        if host not in self._addresses:
            try:
                self._addresses[host] = await _look_up(host)
            except OSError as error:
                self._errors[host] = error
                return host
        # The lowest, since name servers vary the order.
        return min(self._addresses[host])[1]

    async def lookup_fault(self, host: str, *, is_online: bool) -> str | None:
        """Why Twisted found no address, if not for the host's having none. `is_online`: has any server answered?"""
        if addresses := self._addresses.get(host):
            if _is_ipv6_only(addresses):
                remedy = "set TWISTED_DNS_RESOLVER=scrapy.resolver.CachingHostnameResolver"
                return Fault.OUR_MACHINE.worded(f"does not look for its address, which is IPv6: {remedy}")
            return await self._lookup_fault_of_known(host)
        error = self._errors[host]
        if lacking := causes.shortage(error):
            return lacking
        if error.errno != socket.EAI_AGAIN:
            return None
        # No answer came. If one still comes for another name, the fault is with the host's own name server.
        known = [name for name, addresses in self._addresses.items() if name != addresses[0][1]]
        if known:
            return await self._lookup_fault_of_known(known[-1])
        return None if is_online else _NO_NAME_SERVER

    async def _lookup_fault_of_known(self, host: str) -> str | None:
        try:
            await _look_up(host)
        except OSError as error:
            return causes.shortage(error) or _NO_NAME_SERVER
        return None

    def route_fault(self, host: str, port: int) -> str | None:
        """Why this machine cannot even send to the host, if it cannot."""
        addresses = self._addresses.get(host)
        if not addresses or any(_has_route(address, port) for address in addresses):
            return None
        if _is_ipv6_only(addresses):
            return Fault.OUR_MACHINE.worded("has no IPv6 network, and the site has no other address")
        return Fault.OUR_MACHINE.worded("has no network: check its connection")


class ServerNames:
    """The server of each listed site, as far as it is known before the site is asked for anything."""

    def __init__(self, sites: Sequence[Site], settings: BaseSettings, options: Options) -> None:
        # Where all sites can be open at once, none takes the place of another.
        self._sites = sites if len(sites) > options.parallel_sites and not options.archive else []
        self._proxies = getproxies() if settings.getbool("HTTPPROXY_ENABLED") else {}
        self._servers: dict[str, str] = {}

    def of(self, site: Site) -> str:
        return self._servers.get(site.id) or site.id.partition("/")[0]

    async def look_up(self) -> None:
        """A site whose turn does not come in time goes by the name of its host."""
        sites, book, end = iter(self._sites), AddressBook(), monotonic() + MAX_SECONDS_OF_LOOKUPS
        lookups = [deferred_from_coro(self._look_up_each(sites, book, end)) for _ in range(LOOKUPS_AT_ONCE)]
        await maybe_deferred_to_future(DeferredList(lookups))

    async def _look_up_each(self, sites: Iterator[Site], book: AddressBook, end: float) -> None:
        for site in sites:
            if monotonic() > end:
                return
            url = urlsplit(site.start[0])
            is_proxied = url.scheme in self._proxies and not proxy_bypass(url.hostname or "")
            self._servers[site.id] = await book.server_at(url.hostname or "", url.port, is_proxied=is_proxied)


async def _look_up(host: str) -> list[Address]:
    try:
        lookup = deferToThread(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
        found = await maybe_deferred_to_future(lookup)
    except UnicodeError as error:  # a name with an empty or overlong part
        raise socket.gaierror(socket.EAI_NONAME, str(error)) from error
    return [(family, str(address[0])) for family, _, _, _, address in found]


def _is_ipv6_only(addresses: list[Address]) -> bool:
    return all(family == socket.AF_INET6 for family, _ in addresses)


def _has_route(address: Address, port: int) -> bool:
    """Connecting a UDP socket only consults the routing table, and sends nothing."""
    family, ip = address
    try:
        with socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((ip, port))
    except OSError as error:
        return causes.shortage(error) is not None  # which says nothing of routes
    return True


@cache
def domain_of(host: str) -> str:
    """The registered domain. Behind a proxy, which looks names up itself, it has to stand for the server.

    >>> domain_of("soil.example.ac.uk")
    'example.ac.uk'
    """
    parts = _domain_splitter()(host)
    if parts.ipv4 or parts.ipv6:
        return host
    return str(parts.top_domain_under_public_suffix or ".".join(host.split(".")[-2:]))


@cache
def _domain_splitter() -> TLDExtract:
    return TLDExtract(suffix_list_urls=(), cache_dir=None)  # the bundled list, never the network
