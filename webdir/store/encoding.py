"""How a page's links and passages are written in the store's rows."""

import json
import zlib
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any

import orjson

from webdir.page import Link
from webdir.page.content import Block, Cell, Content, Line, Mark, Passage, Table, Text

MEAN_BLOCK_LENGTH = 16
MIN_COMPRESSED_BLOCK_LENGTH = 600

_link_row = attrgetter("url", "text", "kind", "region", "menu", "html_list")


def to_json(value: object) -> str:
    return orjson.dumps(value, default=tuple).decode()  # it knows no named tuples


def compress(text: str) -> bytes:
    # JSON-LD can spell half of a surrogate pair, which UTF-8 cannot.
    return zlib.compress(text.encode(errors="replace"), level=3)


def decompress(data: bytes) -> Any:
    return orjson.loads(zlib.decompress(data))


def link_blocks(links: Iterable[Link]) -> Iterator[tuple[Any, ...]]:
    """Runs of links, cut where the region changes and at URLs chosen by their hash.

    So a menu is cut alike on every page, even where it is not marked as one or differs in the current item.
    """
    block: list[Any] = []
    region = None
    for link in links:
        starts_block = link.region != region or zlib.crc32(link.url.encode()) % MEAN_BLOCK_LENGTH == 0
        if block and starts_block:
            yield tuple(block)
            block = []
        row = _link_row(link)
        block.append((*row, True) if link.nofollow else row)
        region = link.region
    if block:
        yield tuple(block)


def packed(links: str) -> str | bytes:
    """A block as it is stored. Compressing a short one would gain nothing."""
    return compress(links) if len(links) >= MIN_COMPRESSED_BLOCK_LENGTH else links


def read_links(block: str | bytes) -> list[Link]:
    links = []
    rows = decompress(block) if isinstance(block, bytes) else orjson.loads(block)
    for url, text, kind, region, menu, html_list, *nofollow in rows:
        links.append(Link(url, text, kind, region, tuple(menu), html_list))
        if nofollow:
            links[-1].nofollow = True
    return links


def write_blocks(blocks: list[Block]) -> str:
    """The body of a passage as JSON. A line or cell that has nothing but text is a string."""
    written: list[object] = []
    for block in blocks:
        if isinstance(block, Table):
            rows = [list(map(_write_cell, row)) for row in block.rows]
            written.append({"caption": [block.caption.text, block.caption.marks], "rows": rows})
        elif block.marks or block.depth or block.role != "text":
            written.append([block.text, block.marks, block.role, block.depth])
        else:
            written.append(block.text)
    return to_json(written)


def _write_cell(cell: Cell) -> object:
    if cell.marks or cell.is_heading or cell.colspan > 1 or cell.rowspan > 1:
        return [cell.text, cell.marks, cell.is_heading, cell.colspan, cell.rowspan]
    return cell.text


def read_blocks(written: list[Any]) -> list[Block]:
    blocks: list[Block] = []
    for block in written:
        if isinstance(block, str):
            blocks.append(Line(block))
        elif isinstance(block, dict):
            rows = [list(map(_read_cell, row)) for row in block["rows"]]
            blocks.append(Table(rows, _read_text(*block["caption"])))
        else:
            text, marks, role, depth = block
            blocks.append(Line(text, _read_marks(marks), role, depth))
    return blocks


def _read_cell(written: Any) -> Cell:
    if isinstance(written, str):
        return Cell(written)
    text, marks, is_heading, colspan, rowspan = written
    return Cell(text, _read_marks(marks), is_heading, colspan, rowspan)


def _read_text(text: str, marks: list[Any]) -> Text:
    return Text(text, _read_marks(marks))


def _read_marks(written: list[Any]) -> tuple[Mark, ...]:
    return tuple(Mark(*mark) for mark in written) if written else ()


def write_outline(content: Content, bodies: list[int | str]) -> str:
    """All of a page's content but the bodies of its passages. Each body is the id of its row, or its JSON if short."""
    passages = []
    for passage, body in zip(content.passages, bodies, strict=True):
        heading = [passage.heading.text, passage.heading.marks]
        passages.append([body, heading, passage.above, passage.anchor, passage.area])
    outline: dict[str, object] = {"passages": passages, "json_ld": content.json_ld, "is_cut": content.is_cut}
    if content.withheld:
        outline["withheld"] = content.withheld
    # orjson cannot keep all that a page's JSON-LD may hold, such as NaN or a number of thirty digits.
    return json.dumps(outline, ensure_ascii=False, separators=(",", ":"))


def read_outline(data: bytes) -> Any:
    return json.loads(zlib.decompress(data))


def body_ids(outline: Any) -> list[int]:
    return [body for body, *_ in outline["passages"] if isinstance(body, int)]


def read_content(outline: Any, bodies: dict[int, bytes]) -> Content:
    passages = []
    for body, heading, above, anchor, area in outline["passages"]:
        written = decompress(bodies[body]) if isinstance(body, int) else orjson.loads(body)
        passages.append(Passage(_read_text(*heading), read_blocks(written), tuple(above), anchor, area))
    return Content(passages, outline["json_ld"], outline["is_cut"], outline.get("withheld", 0))
