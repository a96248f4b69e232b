"""JSON as records: JSON Lines, an array, or a search engine's reply."""

import json
from collections.abc import Iterator

from webdir.errors import WebdirError
from webdir.urltools.hits.hit import FIELD_NAMES, Warn
from webdir.urltools.hits.table_records import Lines, Records

# Where replies keep their hits: SearXNG, then Google, SerpApi, Brave and Bing.
_CONTAINERS = ("results", "items", "hits", "organic_results", "web", "webpages", "value", "data", "urls")


def line_records(lines: Lines, warn: Warn) -> Records:
    for number, line in lines:
        if line.strip():
            try:
                yield from _records(_parse(line, number), f"line {number}")
            except WebdirError as error:
                warn(str(error))


def document_records(text: str) -> Records:
    return _records(_parse(text, 1), "")


def _parse(text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + min(error.lineno - 1, text.rstrip().count("\n"))
        raise WebdirError(f"line {line}: not valid JSON: {error.msg}") from error
    except (RecursionError, ValueError) as error:
        raise WebdirError(f"line {first_line}: JSON that is nested too deeply, or has a huge number") from error


def _records(value: object, place: str) -> Iterator[tuple[str, dict[str, object]]]:
    while isinstance(value, dict):
        fields = _fields(value)
        container = next((name for name in _CONTAINERS if isinstance(fields.get(name), list | dict)), None)
        if container is None or any(isinstance(fields.get(name), str) for name in FIELD_NAMES["url"]):
            break
        value = fields[container]
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield f"{place}, hit {number}".lstrip(", "), _fields(item)
    else:
        yield place or "line 1", _fields(value)


def _fields(value: object) -> dict[str, object]:
    return {name.strip().lower(): item for name, item in value.items()} if isinstance(value, dict) else {"url": value}
