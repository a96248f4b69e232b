"""The curation file as text: reading one, and writing lines to paste into one."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import MISSING, fields
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

from webdir.categories.dimensions import CATEGORIES
from webdir.directory.curation.addresses import Pattern, address, typed_url
from webdir.directory.curation.rules import (
    NO_SPHERE,
    AnswerRule,
    Curation,
    FolderRule,
    HomeRule,
    LinkRule,
    OrderRule,
    PageRule,
    SiteRule,
)
from webdir.errors import WebdirError
from webdir.helpers.toml_tables import check_format, check_keys, toml_value
from webdir.helpers.user_files import read_toml

FORMAT = 1

_KINDS = {
    "folder": FolderRule,
    "order": OrderRule,
    "page": PageRule,
    "site": SiteRule,
    "link": LinkRule,
    "home": HomeRule,
    "answer": AnswerRule,
}
"""In the order of the fields of `Curation`."""
_OTHER_SPELLINGS = {"urls": "url", "crosslist": "cross_list", "hidden": "hide", "folder": "folders"}
_SPHERES = (*CATEGORIES["sphere"], NO_SPHERE)
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def read_curation(path: Path) -> Curation:
    return parse_curation(read_toml(path), path)


def parse_curation(document: Mapping[str, Any], path: Path) -> Curation:
    """The rules of a TOML document. `path` is only named in messages."""
    rules: dict[str, list[Any]] = {kind: [] for kind in _KINDS}
    document = dict(document)
    for key in [key for key in document if key.lower() == "format"]:
        check_format(document.pop(key), FORMAT, path)
    for key, value in document.items():
        kind = key.lower().removesuffix("s")
        check_keys({kind if kind in _KINDS else key: value}, _KINDS, str(path))
        for table in _tables(value, f"{path}: begin each {kind} with the line [[{kind}]]"):
            rules[kind].append(_rule(kind, table, f"{path.name}, {kind} {len(rules[kind]) + 1}"))
    return Curation(*map(tuple, rules.values()))


def lines(kind: str, **values: str | bool | list[str]) -> str:
    """One rule, which can be added at the end of any curation file."""
    pairs = [f"{key} = {toml_value(value)}" for key, value in values.items()]
    return "\n".join([f"[[{kind}]]", *pairs]) + "\n"


def page_lines(url: str, **values: str | bool | list[str]) -> str:
    """A rule for one page. A `*` in its URL must not make a pattern."""
    return lines("page", url=url.replace("*", "%2A"), **values)


def _tables(value: object, advice: str) -> list[dict[str, Any]]:
    """`[[folder]]` as documented, and also a lone `[folder]` and `[folder.its-id]`."""
    if isinstance(value, dict):
        is_keyed = bool(value) and all(isinstance(table, dict) for table in value.values())
        return [{"id": id_, **table} for id_, table in value.items()] if is_keyed else [value]
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise WebdirError(advice)
    return value


def _rule(kind: str, table: dict[str, Any], where: str) -> Any:
    known = {field.name: field for field in fields(_KINDS[kind])[1:]}
    values = {}
    for typed, value in table.items():
        key = re.sub(r"[-\s]", "_", typed.strip().lower())
        key = _OTHER_SPELLINGS.get(key, key)
        check_keys({key: value}, known, where)
        if key in values:
            raise WebdirError(f"{where}: {key} is given twice")
        convert, expected = _CONVERSIONS.get(f"{kind}.{key}") or _CONVERSIONS[key]
        try:
            values[key] = convert(value)
        except (ValueError, KeyError, OverflowError) as error:
            raise WebdirError(f"{where}: {key} must be {expected}, not {str(value)[:200]!r}") from error
    for name, field in known.items():
        if field.default is MISSING and name not in values:
            raise WebdirError(f"{where}: {name} is missing")
    if kind == "answer" and ("value" in values) == bool(values.get("clear")):
        raise WebdirError(f"{where}: give either a value or clear = true")
    # These keys only say what a rule is about.
    subject = ("id", "url", "site")
    if all(key in subject for key in values):
        others = [name for name in known if name not in subject]
        raise WebdirError(f"{where} says nothing of its {kind}: add one of {', '.join(others)}")
    return _KINDS[kind](where, **values)


def _optional_text(value: object) -> str:
    """A year that names a folder is often typed without quotes."""
    if type(value) not in (str, int):
        raise ValueError
    return re.sub(r"[ \t\r\n\xa0]+", " ", str(value)).strip()


def _text(value: object) -> str:
    if not (text := _optional_text(value)):
        raise ValueError
    return text


def _paragraphs(value: object) -> str:
    """Lines run on, as in HTML, and a blank line begins a paragraph."""
    if not isinstance(value, str):
        raise ValueError
    paragraphs = map(_optional_text, re.split(r"\n\s*\n", value))
    return "\n\n".join(filter(None, paragraphs))


def _texts(value: object) -> tuple[str, ...]:
    return tuple(map(_text, value if isinstance(value, list) else [value]))


def _parent(value: object) -> str:
    return _optional_text(value).strip("/")


def _flag(value: object) -> bool:
    return _FLAGS[str(value).strip().lower()]


def _addresses(value: object) -> tuple[str | Pattern, ...]:
    found = [address(text.strip("<>")) for text in _texts(value)]
    if not all(found):
        raise ValueError
    return tuple(filter(None, found))


def _value(value: object) -> str:
    """A number, a date or a time may be typed without quotes."""
    if isinstance(value, bool | list | dict):
        raise ValueError
    return _text(str(value))


def _url(value: object) -> str:
    url = typed_url(_text(value).strip("<>"))
    if not url:
        raise ValueError
    return url


def _sphere(value: object) -> str:
    spheres = {sphere.replace("-", ""): sphere for sphere in _SPHERES}
    return spheres[re.sub(r"[-_\s]", "", _text(value).lower())]


def _moment(value: object) -> str:
    text = str(value).strip()
    with suppress(ValueError):
        return date.fromisoformat(text).isoformat()
    time = datetime.fromisoformat(text)
    time = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
    return time.isoformat(timespec="milliseconds" if time.microsecond else "seconds")


_FOLDERS = (_texts, "a folder's id or a list of them")
_FLAG = (_flag, "true or false")
_CONVERSIONS: dict[str, tuple[Callable[[object], object], str]] = {
    "id": (_text, "text"),
    "name": (_text, "text"),
    "title": (_text, "text"),
    "site": (_text, "a site's id"),
    "note": (_optional_text, "text"),
    "text": (_paragraphs, "text"),
    "sphere": (_sphere, f"one of {', '.join(_SPHERES)}"),
    "question": (_text, "a question's id"),
    "value": (_value, "text, a number, a date or a time"),
    "quote": (_optional_text, "text"),
    **dict.fromkeys(("link.url", "answer.url"), (_url, "a web address")),
    "description": (_optional_text, "text"),
    "parent": (_parent, 'a folder\'s id, or "" for the top level'),
    "url": (_addresses, "a web address, a pattern with * or a list of them"),
    **dict.fromkeys(("accept", "checked"), (_moment, "a day such as 2025-03-31")),
    **dict.fromkeys(("merge", "folders", "pin", "cross_list", "remove_from", "has_no"), _FOLDERS),
    **dict.fromkeys(("hide", "unfile", "exclude", "clear"), _FLAG),
}
