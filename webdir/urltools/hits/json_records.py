"""JSON as records: JSON Lines, an array, a search engine's reply, or several replies."""

import json
from contextlib import suppress
from typing import Any

from webdir.errors import WebdirError
from webdir.sites import bookmarks
from webdir.sites.url_tables import FIELD_NAMES, Lines, Records, Warn, field_of

# Where the replies of SearXNG, Google, SerpApi, Brave and Bing keep their hits, and their query.
_CONTAINERS = ("results", "items", "hits", "organic_results", "web", "webpages", "value", "data", "urls")
_QUERY_PATHS = (
    ("query",),
    ("queries", "request", 0, "searchTerms"),
    ("search_parameters", "q"),
    ("query", "original"),
    ("querycontext", "originalQuery"),
)
_MARKS_OF_A_REPLY = (*_CONTAINERS, "query", "queries", "searchinformation", "search_parameters", "querycontext")


def line_records(lines: Lines, warn: Warn) -> Records:
    for number, line in lines:
        if line.strip():
            try:
                yield from _records(_parse(line, number), f"line {number}", warn)
            except WebdirError as error:
                warn(str(error))
            except RecursionError:
                warn(f"line {number}: JSON that is nested too deeply")


def document_records(text: str, warn: Warn) -> Records:
    try:
        yield from _records(_parse(text, 1), "", warn)
    except RecursionError as error:
        raise WebdirError("JSON that is nested too deeply") from error


def _parse(text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        raise WebdirError(f"line {line}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise WebdirError(f"line {first_line}: JSON that is nested too deeply, or has a huge number") from error


def _records(value: object, place: str, warn: Warn, query: str = "") -> Records:
    """The hits in a value, which is a hit, a reply, or a list of either. `query` is that of the reply around it."""
    if bookmarks.is_bookmarks_json(value):
        value = [bookmark._asdict() for bookmark in bookmarks.json_bookmarks(value)]
    if not isinstance(value, list):
        fields = _fields(value)
        if _is_reply(fields):
            yield from _reply_records(fields, place, warn, query)
        else:
            yield place or "line 1", fields
        return
    for number, item in enumerate(value, 1):
        fields = _fields(item)
        if _is_reply(fields):
            yield from _reply_records(fields, _within(place, f"reply {number}"), warn, query)
            continue
        if query:
            fields.setdefault("query", query)
            if "position" not in fields:
                fields.setdefault("rank", number)
        yield _within(place, f"hit {number}"), fields


def _is_reply(fields: dict[str, object]) -> bool:
    if field_of(fields, FIELD_NAMES["url"]):
        return False
    if _hits_in(fields) is not None:
        return True
    # Several engines leave the list out when they find nothing. What has a title is a hit that lacks its URL.
    is_marked = any(name in fields for name in (*_MARKS_OF_A_REPLY, "error"))
    return is_marked and not field_of(fields, FIELD_NAMES["title"])


def _reply_records(reply: dict[str, object], place: str, warn: Warn, outer_query: str) -> Records:
    hits = _hits_in(reply)
    error = reply.get("error")
    if hits:
        yield from _records(hits, place, warn, _query_of(reply) or outer_query)
    elif error:
        message = error.get("message", error) if isinstance(error, dict) else error
        warn(f"{place or 'line 1'}: the search engine answered with an error: {str(message)[:200]}")


def _hits_in(reply: dict[str, object]) -> object:
    for name in _CONTAINERS:
        if isinstance(reply.get(name), list | dict):
            return reply[name]
    return None


def _query_of(reply: dict[str, object]) -> str:
    for path in _QUERY_PATHS:
        value: Any = reply
        with suppress(LookupError, TypeError):
            for step in path:
                value = value[step]
            if isinstance(value, str):
                return value
    return ""


def _within(outer: str, inner: str) -> str:
    return f"{outer}, {inner}" if outer else inner


def _fields(value: object) -> dict[str, object]:
    return {name.strip().lower(): item for name, item in value.items()} if isinstance(value, dict) else {"url": value}
