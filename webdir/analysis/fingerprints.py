"""Finding the sites that have an address, or link to it, without their pages at hand. An address takes eight bytes."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np


def fingerprint(key: str) -> int:
    """Of a `page_key`. Ledgers hold it in hexadecimal, so it must not change.

    >>> f"{fingerprint('example.org/a'):012x}"
    'fe2b27ec8edf'
    """
    return int.from_bytes(hashlib.blake2b(key.encode(), digest_size=6).digest())


@dataclass(frozen=True, slots=True)
class SiteFingerprints:
    pages: "array[int]"
    aliases: "array[int]"
    """Of the other addresses that reach its pages."""
    links: "array[int]"
    hosts: frozenset[str]
    """Those of all three, by which a pattern passes over most sites."""

    @classmethod
    def of(cls, pages: set[str], aliases: set[str], links: set[str]) -> Self:
        """Each is a set of page keys."""
        hosts = frozenset(map(host_of, pages | aliases | links))
        return cls(_fingerprints(pages), _fingerprints(aliases), _fingerprints(links), hosts)

    def may_have(self, prefix: str) -> bool:
        """Whether any of its keys can begin like this."""
        host = host_of(prefix)
        return host in self.hosts if host != prefix else any(known.startswith(prefix) for known in self.hosts)


class FingerprintIndex:
    def __init__(self, by_site: Sequence["array[int]"]) -> None:
        fingerprints = np.frombuffer(b"".join(by_site), dtype=np.int64)
        sites = np.repeat(np.arange(len(by_site), dtype=np.int32), [len(own) for own in by_site])
        order = fingerprints.argsort(kind="stable")
        self._fingerprints, self._sites = fingerprints[order], sites[order]

    def sites(self, fingerprint: int) -> list[int]:
        """The places in `by_site` of those that have it. Two keys may share a fingerprint, so look at the site too."""
        first, last = self._fingerprints.searchsorted((fingerprint, fingerprint + 1))
        return list(self._sites[first:last].tolist())


def host_of(key: str) -> str:
    return key.partition("/")[0].partition("?")[0].partition("#")[0]


def _fingerprints(keys: Iterable[str]) -> "array[int]":
    return array("q", sorted(map(fingerprint, keys)))
