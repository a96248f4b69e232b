"""Reading the sites that a user names: a list of URLs, a TOML file, or URLs separated by commas."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from cssselect import SelectorError
from lxml import etree
from w3lib.encoding import resolve_encoding

from webdir import urls
from webdir.errors import WebdirError
from webdir.helpers.toml_tables import check_format, check_keys, strings
from webdir.helpers.user_files import read_text, read_toml
from webdir.sites.selectors import compile_selector
from webdir.sites.site import Site, scope_of

FORMAT = 1

_SITE_KEYS = ("name", "start", "scope", "include", "exclude", "max_pages", "max_depth", "encoding", "ignore", "render")
_COMMENT_OR_BULLET = re.compile(r"(?:^|\s)#.*|^\s*(?:[-*•]|\d+[.)])\s")
_SEPARATOR = re.compile(r"[,;]\s+|[,;]+$|[,;\s]\s*(?=[\"']?https?://)|\t+", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(?:/|$))", re.IGNORECASE)
_HOST = re.compile(r"(?:localhost|[\w-]+(?:\.[\w-]+)+\.?|\[[0-9a-f:.]+\])(?::\d+)?", re.ASCII)
# Slips that a URL parser lets through: it reads `2027` as an IP address, and `http://http://...` as the host `http`.
_SLIP = re.compile(r"\s|^https?://(?:https?:?/|\d+(?:\.\d*){0,2}(?:[:/]|$))", re.IGNORECASE)
_LIST_SUFFIXES = (".txt", ".toml", ".csv", ".tsv", ".lst", ".list", ".json", ".yaml", ".yml", ".xlsx")


def read_site_list(source: str) -> list[Site]:
    """The sites of a file, or of URLs separated by commas."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    if _names_file(source, path):
        sites = _toml_sites(path) if path.suffix.lower() == ".toml" else _listed_sites(_lines(path))
    else:
        sites = _listed_sites((entry, "sites") for entry in source.split(","))
    if not sites:
        raise WebdirError(f"{source or 'sites'} names no site")
    return sites


def _names_file(source: str, path: Path) -> bool:
    """A folder may be named after a site, as a mirror of it is. Unlike Path, `os.path` takes a text of any length."""
    is_there = os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112
    return "://" not in source and (is_there or path.suffix.lower() in _LIST_SUFFIXES)


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        for entry in _SEPARATOR.split(_COMMENT_OR_BULLET.sub("", line).strip()):
            yield entry, f"{path}, line {number}"


def _listed_sites(entries: Iterable[tuple[str, str]]) -> list[Site]:
    """A site for each folder. URLs in one folder are start URLs of one site."""
    starts: dict[str, list[str]] = {}
    for entry, where in entries:
        if entry := entry.strip().strip("\"'“”‘’<>\u200b\ufeff"):
            spellings = _start_urls(entry, where)
            starts.setdefault(scope_of(spellings[0]), []).extend(spellings)
    return [Site(start=tuple(dict.fromkeys(start)), scope=(scope,)) for scope, start in starts.items()]


def _start_urls(entry: str, where: str) -> list[str]:
    """The URL as typed. Without a scheme it is http, which most hosts redirect, and then https."""
    typed = (
        [entry] if _SCHEME.match(entry) else [f"{scheme}://{entry.removeprefix('//')}" for scheme in ("http", "https")]
    )
    if re.match(r"[^/]*//[^/]*@", typed[0]):
        raise WebdirError(f"{where}: a start URL cannot hold a user name or password")
    resolved = [urls.resolve(url, url) for url in typed if not _SLIP.search(url)]
    found = [urls.without_fragment(url) for url in resolved if url]
    # With a scheme, a host of one word is deliberate: an intranet name.
    if not found or not (_HOST.fullmatch(host := found[0].split("/")[2]) or (len(typed) == 1 and host.isascii())):
        raise WebdirError(f"{where}: {entry[:200]!r} is not an http or https URL, nor a file of them")
    return found


def _toml_sites(path: Path) -> list[Site]:
    document = read_toml(path)
    check_keys(document, ("format", "site"), str(path))
    check_format(document.get("format", FORMAT), FORMAT, path)
    tables = document.get("site", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise WebdirError(f"{path}: begin each site with the line [[site]]")
    owners: dict[str, Site] = {}
    for number, table in enumerate(tables, start=1):
        site = _toml_site(table, where := f"{path}, site {number}")
        for prefix in site.scope:
            if owners.setdefault(prefix, site) != site:
                raise WebdirError(f"{where}: an earlier site has the scope {prefix} too")
    return list(dict.fromkeys(owners.values()))


def _toml_site(table: dict[str, Any], where: str) -> Site:
    check_keys(table, _SITE_KEYS, where)
    start = [url for entry in strings(table, "start", where) for url in _start_urls(entry, where)]
    if not start:
        raise WebdirError(f'{where}: start is missing; write start = "https://..."')
    prefixes = [
        _start_urls(f"//{start[0].split('/')[2]}{entry}" if entry.startswith("/") else entry, where)[0]
        for entry in strings(table, "scope", where)
    ]
    site = Site(start=tuple(dict.fromkeys(start)), scope=tuple(dict.fromkeys(map(scope_of, prefixes or start))))
    if outside := [url for url in start if not site.covers(url)]:
        raise WebdirError(f"{where}: the start URL {outside[0]} lies outside the scope {', '.join(site.scope)}")
    if not isinstance(name := table.get("name", ""), str):
        raise WebdirError(f"{where}: name must be text, not {name!r}")
    if not isinstance(render := table.get("render", False), bool):
        raise WebdirError(f"{where}: render must be true or false, not {render!r}")
    return replace(
        site,
        name=name.strip(),
        include=_patterns(table, "include", where),
        exclude=_patterns(table, "exclude", where),
        max_pages=_limit(table, "max_pages", 1, where),
        max_depth=_limit(table, "max_depth", 0, where),
        encoding=_encoding(table, where),
        ignore=_selectors(table, where),
        render=render,
    )


def _patterns(table: dict[str, Any], key: str, where: str) -> tuple[str, ...]:
    for pattern in (patterns := strings(table, key, where)):
        try:
            re.compile(pattern)
        except re.error as error:
            raise WebdirError(f"{where}: {key} {pattern!r} is not a regular expression: {error}") from error
    return patterns


def _limit(table: dict[str, Any], key: str, least: int, where: str) -> int | None:
    value = table.get(key)
    if value is not None and (type(value) is not int or value < least):
        raise WebdirError(f"{where}: {key} must be a whole number of {least} or more, not {value!r}")
    return value


def _encoding(table: dict[str, Any], where: str) -> str | None:
    if (name := table.get("encoding")) is None:
        return None
    if not isinstance(name, str) or not (encoding := resolve_encoding(name)):
        raise WebdirError(f"{where}: unknown encoding {name!r}")
    return encoding


def _selectors(table: dict[str, Any], where: str) -> tuple[str, ...]:
    for selector in (selectors := strings(table, "ignore", where)):
        try:
            found = compile_selector(selector)(etree.Element("html"))
        except (SelectorError, etree.XPathError) as error:
            raise WebdirError(f"{where}: ignore {selector!r} is neither CSS nor XPath: {error}") from error
        if not isinstance(found, list):
            raise WebdirError(f"{where}: ignore {selector!r} selects no elements")
    return selectors
