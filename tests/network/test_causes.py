"""Failures that a server on loopback cannot bring about."""

import asyncio
import errno
import socket

import pytest
from scrapy.exceptions import CannotResolveHostError
from twisted.internet.error import getConnectError

from webdir.crawl.network import causes, servers
from webdir.store.records import Fault


@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        (OSError(errno.EMFILE, "Too many open files"), "ulimit -n"),
        (getConnectError(OSError(errno.ENFILE, "Too many open files in system")), "ulimit -n"),
        (MemoryError(), "WEBDIR_PARALLEL_SITES"),
    ],
)
def test_running_out_of_something_is_a_fault_of_this_machine(error, remedy):
    wrapped = CannotResolveHostError("no results")
    wrapped.__cause__ = error
    for cause in causes.cause(error), causes.cause(wrapped):
        assert Fault.of(cause) is Fault.OUR_MACHINE
        assert remedy in cause


@pytest.fixture
def names(monkeypatch):
    """What the name server knows. It does not answer for any other name."""
    known = {"four.test": [(socket.AF_INET, "127.0.0.1")], "six.test": [(socket.AF_INET6, "::1")]}

    async def look_up(host):
        if host not in known:
            raise socket.gaierror(socket.EAI_AGAIN, "Temporary failure in name resolution")
        return known[host]

    monkeypatch.setattr(servers, "_look_up", look_up)
    return known


def book_of(*hosts):
    book = servers.AddressBook()
    for host in hosts:
        asyncio.run(book.server_of(host))
    return book


def test_a_name_server_that_stops_answering_in_the_middle_of_a_crawl(names):
    book = book_of("four.test", "new.test")
    assert asyncio.run(book.lookup_fault("new.test", is_online=True)) is None
    names.clear()
    assert Fault.of(asyncio.run(book.lookup_fault("new.test", is_online=True))) is Fault.OUR_MACHINE


def test_a_resolver_that_knows_no_ipv6(names):
    assert "TWISTED_DNS_RESOLVER" in asyncio.run(book_of("six.test").lookup_fault("six.test", is_online=True))


def test_a_machine_without_a_route(names, monkeypatch):
    book = book_of("four.test", "six.test")
    assert book.route_fault("four.test", 80) is None
    monkeypatch.setattr(servers, "_has_route", lambda address, port: False)
    assert "has no network" in book.route_fault("four.test", 80)
    assert "has no IPv6 network" in book.route_fault("six.test", 80)


@pytest.mark.parametrize(
    ("host", "domain"),
    [("soil.example.ac.uk", "example.ac.uk"), ("a.b.test", "b.test"), ("b.test", "b.test"), ("127.0.0.1", "127.0.0.1")],
)
def test_behind_a_proxy_the_domain_stands_for_the_server(host, domain):
    assert servers.domain_of(host) == domain
