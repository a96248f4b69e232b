"""The TOML form of a site list, which has settings for each site."""

import os
import re
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from cssselect import SelectorError
from lxml import etree
from w3lib.encoding import resolve_encoding

from webdir.errors import WebdirError
from webdir.helpers.toml_tables import check_format, check_keys, strings, toml_value
from webdir.sites.selectors import compile_selector
from webdir.sites.site import Site, scope_of
from webdir.sites.start_urls import start_urls

FORMAT = 1
SITE_KEYS = (
    *("name", "start", "scope", "include", "exclude", "max_pages", "max_depth", "encoding", "ignore", "render"),
    *("language", "ca_file", "verify"),
)

_WILDCARD = re.compile(r"(?:https?://)?\*\.(.+)", re.IGNORECASE)
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{2,8})*", re.IGNORECASE | re.ASCII)


def toml_sites(document: dict[str, Any], path: Path) -> list[Site]:
    check_keys(document, ("format", "site"), str(path))
    check_format(document.get("format", FORMAT), FORMAT, path)
    tables = document.get("site", [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise WebdirError(f"{path}: begin each site with the line [[site]]")
    site_by_scope: dict[str, Site] = {}
    for number, table in enumerate(tables, start=1):
        where = f"{path}, site {number}"
        site = _site(table, path.parent, where)
        for prefix in site.scope:
            if site_by_scope.setdefault(prefix, site) != site:
                raise WebdirError(f"{where}: an earlier site has the scope {prefix} too")
    return list(dict.fromkeys(site_by_scope.values()))


def toml_text(sites: Iterable[Site]) -> str:
    """The list that `toml_sites` reads back. A key that has its default is left out."""
    tables = []
    for site in sites:
        defaults = {field.name: field.default for field in fields(Site)}
        if not site.has_given_scope:
            defaults["scope"] = site.scope
        lines = ["[[site]]\n"]
        for key in SITE_KEYS:
            value = getattr(site, key)
            if value != defaults[key]:
                lines.append(f"{key} = {_written(value)}\n")
        tables.append("".join(lines))
    return "\n".join(tables)


def _written(value: str | int | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return toml_value(value[0] if len(value) == 1 else list(value))
    return toml_value(value) if isinstance(value, str | bool) else str(value)


def _site(table: dict[str, Any], folder: Path, where: str) -> Site:
    check_keys(table, SITE_KEYS, where)
    start: list[str] = []
    for entry in strings(table, "start", where):
        start += start_urls(entry, where)
    if not start:
        raise WebdirError(f'{where}: start is missing; write start = "https://..."')
    site = Site(start=tuple(dict.fromkeys(start)), scope=_scope(table, start, where))
    for url in start:
        if not site.covers(url):
            raise WebdirError(f"{where}: the start URL {url} lies outside the scope {', '.join(site.scope)}")
    site = replace(
        site,
        scope=_with_plain_scope_first(site),
        has_given_scope=bool(strings(table, "scope", where)),
        name=_text(table, "name", where),
        include=_patterns(table, "include", where),
        exclude=_patterns(table, "exclude", where),
        max_pages=_limit(table, "max_pages", 1, where),
        max_depth=_limit(table, "max_depth", 0, where),
        encoding=_encoding(table, where),
        ignore=_selectors(table, where),
        render=_flag(table, "render", False, where),
        language=_language(table, where),
        ca_file=_ca_file(table, folder, where),
        verify=_flag(table, "verify", True, where),
    )
    if site.ca_file and not site.verify:
        raise WebdirError(f"{where}: ca_file has no effect with verify = false: remove one of them")
    return site


def _folders(start: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(scope_of, start)))


def _scope(table: dict[str, Any], start: list[str], where: str) -> tuple[str, ...]:
    prefixes = [_scope_prefix(entry, start[0], where) for entry in strings(table, "scope", where)]
    return tuple(dict.fromkeys(prefixes)) or _folders(start)


def _scope_prefix(entry: str, first_start: str, where: str) -> str:
    if entry.startswith("/"):
        entry = f"//{first_start.split('/')[2]}{entry}"
    wildcard = _WILDCARD.fullmatch(entry)
    address = wildcard[1] if wildcard else entry
    host = address.rpartition("//")[2].partition("/")[0]
    if "*" in host or (wildcard and "." not in host):
        raise WebdirError(f"{where}: scope {entry!r} may have a star only before a domain, as in *.example.org")
    prefix = scope_of(start_urls(address, where)[0])
    return f"*.{prefix}" if wildcard else prefix


def _with_plain_scope_first(site: Site) -> tuple[str, ...]:
    """The first scope is the site's id, and also names its folder in the output, so it must have no star."""
    if not site.scope[0].startswith("*"):
        return site.scope
    return tuple(dict.fromkeys([scope_of(site.start[0]), *site.scope]))


def _text(table: dict[str, Any], key: str, where: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise WebdirError(f"{where}: {key} must be text, not {value!r}")
    return value.strip()


def _flag(table: dict[str, Any], key: str, default: bool, where: str) -> bool:
    value = table.get(key, default)
    if not isinstance(value, bool):
        raise WebdirError(f"{where}: {key} must be true or false, not {value!r}")
    return value


def _language(table: dict[str, Any], where: str) -> str:
    tag = _text(table, "language", where).replace("_", "-")
    if tag and not _LANGUAGE_TAG.fullmatch(tag):
        raise WebdirError(f"{where}: language must be one tag such as ja or pt-BR, not {table['language']!r}")
    return tag


def _ca_file(table: dict[str, Any], folder: Path, where: str) -> str:
    """The absolute path, since the crawl may run in another folder."""
    name = _text(table, "ca_file", where)
    if not name:
        return ""
    from webdir.sites.ca_files import read_ca_file  # Most lists need not wait for `cryptography` to load.

    path = os.path.abspath(folder / os.path.expanduser(name))  # noqa: PTH100, PTH111
    try:
        read_ca_file(path)
    except WebdirError as error:
        raise WebdirError(f"{where}: {error}") from error
    return path


def _patterns(table: dict[str, Any], key: str, where: str) -> tuple[str, ...]:
    patterns = strings(table, key, where)
    for pattern in patterns:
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
    name = table.get("encoding")
    if name is None:
        return None
    encoding = resolve_encoding(name) if isinstance(name, str) else None
    if not encoding:
        raise WebdirError(f"{where}: unknown encoding {name!r}")
    return encoding


def _selectors(table: dict[str, Any], where: str) -> tuple[str, ...]:
    selectors = strings(table, "ignore", where)
    for selector in selectors:
        try:
            found = compile_selector(selector)(etree.Element("html"))
        except (SelectorError, etree.XPathError) as error:
            raise WebdirError(f"{where}: ignore {selector!r} is neither CSS nor XPath: {error}") from error
        if not isinstance(found, list):
            raise WebdirError(f"{where}: ignore {selector!r} selects no elements")
    return selectors
