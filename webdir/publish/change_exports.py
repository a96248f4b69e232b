"""The changes as data: JSON for programs, and Atom for feed readers."""

import json
import re
import uuid
from collections.abc import Sequence
from typing import Any

from lxml import etree
from lxml.builder import ElementMaker

from webdir.analysis.titles import shortened
from webdir.answers.cell import with_struck_marked
from webdir.changes.change import Change, Update
from webdir.publish.change_wording import in_brief, in_full
from webdir.publish.html.views import DirectoryView
from webdir.publish.html.writer import Writer, outside

FORMAT = 1
JSON_FILE = "changes.json"
FEED_FILE = "changes.atom"
PAGE = "changes/index.html"

MIN_FEED_ENTRIES = 200
"""The feed has this many, and more where that takes in the rest of a day."""
MAX_CHANGES_SHOWN = 40
MAX_HEADLINE_LENGTH = 160

_ATOM, _XHTML = "http://www.w3.org/2005/Atom", "http://www.w3.org/1999/xhtml"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def changes_json(updates: Sequence[Update]) -> bytes:
    records = [_record(update, change) for update in updates for change in update.changes]
    return json.dumps({"format": FORMAT, "changes": records}, ensure_ascii=False).encode(errors="replace") + b"\n"


def _record(update: Update, change: Change) -> dict[str, Any]:
    record = {
        "date": update.date,
        "site": update.site,
        "url": update.url,
        "before": with_struck_marked(change.before),
        "after": with_struck_marked(change.after),
        "kind": change.kind,
        "context": change.context,
        "title": update.title,
        "folders": update.folders,
        "update": update.id,
    }
    return record | {"question": change.question} if change.question else record


def atom_feed(updates: Sequence[Update], catalog: DirectoryView, writer: Writer) -> bytes:
    """RFC 4287. Without a base URL it has no address of its own, which the RFC allows."""
    atom, xhtml = _maker(_ATOM), _maker(_XHTML)
    text = writer.theme.text
    sites = {site.listed.id: site.name for site in catalog.sites}
    folders = {view.folder.id: view.name for view in catalog.folders}
    last_day = updates[:MIN_FEED_ENTRIES][-1].date if updates else ""
    recent = sorted((one for one in updates if one.date >= last_day), key=lambda one: one.time, reverse=True)

    feed = atom.feed(
        atom.id(uuid.uuid5(uuid.NAMESPACE_URL, writer.base_url or f"webdir:{writer.title}").urn),
        atom.title(_clean(f"{text('changes')} – {writer.title}")),
        atom.updated(recent[0].time if recent else f"{catalog.updated}T00:00:00Z"),
        atom.author(atom.name(_clean(writer.title))),
        atom.generator("webdir"),
    )
    feed.set("{http://www.w3.org/XML/1998/namespace}lang", writer.theme.language)
    if writer.base_url:
        feed.append(atom.link(rel="self", type="application/atom+xml", href=writer.base_url + FEED_FILE))
        feed.append(atom.link(rel="alternate", type="text/html", href=writer.base_url + PAGE))
    for update in recent:
        folder = folders[update.folders[0]] if update.folders else update.title
        brief = shortened(in_brief(update.changes[0], text), MAX_HEADLINE_LENGTH)
        headline = text("changes_headline", folder=folder, site=sites[update.site], change=brief)
        if len(update.changes) > 1:
            headline += f" ({text('changes_more', n=len(update.changes) - 1)})"
        lines = [in_full(change, text) for change in update.changes[:MAX_CHANGES_SHOWN]]
        if len(update.changes) > MAX_CHANGES_SHOWN:
            lines.append(text("changes_more", n=len(update.changes) - MAX_CHANGES_SHOWN))
        items = xhtml.ul(*(xhtml.li(_clean(line)) for line in lines))
        entry = atom.entry(
            atom.id(uuid.UUID(update.id, version=5).urn),
            atom.title(_clean(headline)),
            atom.updated(update.time),
            atom.link(rel="alternate", href=_clean(outside(update.url))),
            *(atom.category(term=id_, label=_clean(folders[id_])) for id_ in update.folders),
            atom.content(xhtml.div(xhtml.p(_clean(update.title)), items), type="xhtml"),
        )
        feed.append(entry)
    return etree.tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _maker(namespace: str) -> ElementMaker:
    return ElementMaker(namespace=namespace, nsmap={None: namespace})


def _clean(text: str) -> str:
    """XML has no way at all to write most control characters."""
    return _NOT_XML.sub("", text)
