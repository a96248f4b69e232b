"""The advice file: what a language model said of the sites, as `webdir advise` writes it and a build reads it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from webdir.directory.folder_ids import is_id
from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.helpers.toml_tables import check_format, check_keys, strings, toml_value
from webdir.helpers.user_files import read_toml
from webdir.text.phrases import bare

FORMAT = 1
MAX_DEPTH = 3

_HEADER = """\
# What a language model said of the sites. `webdir advise` writes this file, and `webdir build --advice` applies it.
# Corrections belong in the curation file, which wins over this one. The next `webdir advise` keeps no comments.
"""


@dataclass(frozen=True, slots=True)
class AdvisedFolder:
    id: str
    name: str
    parent: str = ""
    """An id. Empty at the top level."""
    description: str = ""
    """For visitors."""
    scope: str = ""
    """What belongs in it and what does not, for the model that files each site."""
    synonyms: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class AdvisedSite:
    pages: dict[str, tuple[str, ...]]
    """For each folder's id, the URLs filed there, the main one first."""
    model: str = ""
    tree: str = ""
    """A digest of the folders among which the model chose."""
    seen: dict[str, str] = field(default_factory=dict)
    """For each page that the model has judged, a digest of its address and one of its names."""


@dataclass(frozen=True, slots=True)
class AdvisedAnswer:
    value: str = ""
    """Empty where the model found that the site does not say."""
    quote: str = ""
    url: str = ""
    model: str = ""
    crawled: str = ""
    """The day of the latest crawl whose passages were the ones that the model saw."""
    asked: str = ""
    """A digest of the question's wording and type."""
    seen: str = ""
    """A digest of those passages."""


@dataclass(slots=True)
class Advice:
    folders: list[AdvisedFolder] = field(default_factory=list)
    sites: dict[str, AdvisedSite] = field(default_factory=dict)
    waiting: set[str] = field(default_factory=set)
    """The sites that were to be filed, but for which there is no usable reply yet."""
    answers: dict[tuple[str, str], AdvisedAnswer] = field(default_factory=dict)
    """By the ids of a question and a site."""


def read_advice(path: Path) -> Advice:
    document = read_toml(path)
    if "format" not in document:
        raise WebdirError(f"{path} is not an advice file, which begins with format = {FORMAT}")
    check_format(document["format"], FORMAT, path)
    check_keys(document, ("format", "waiting", "folder", "site", "answer"), str(path))
    advice = Advice(waiting=set(strings(document, "waiting", str(path))))
    for where, table in _tables(document, "folder", str(path)):
        advice.folders.append(_folder(table, where))
    fault = tree_fault(advice.folders)
    if fault:
        raise WebdirError(f"{path}: {fault}")
    ids = [folder.id for folder in advice.folders]
    for where, table in _tables(document, "site", str(path)):
        site_id = _text(table, "id", where)
        if not site_id or site_id in advice.sites:
            raise WebdirError(f"{where}: each site needs an id of its own")
        advice.sites[site_id] = _site(table, ids, where)
    for where, table in _tables(document, "answer", str(path)):
        keys = [one.name for one in fields(AdvisedAnswer)]
        check_keys(table, ("question", "site", *keys), where)
        place = _text(table, "question", where), _text(table, "site", where)
        advice.answers[place] = AdvisedAnswer(*(_text(table, key, where) for key in keys))
    return advice


def tree_fault(folders: Sequence[AdvisedFolder]) -> str:
    """Why the folders do not make a tree, or "" if they do."""
    parents: dict[str, str] = {}
    names = set()
    for folder in folders:
        if folder.id in parents or bare(folder.name) in names:
            return f"the folder {folder.name!r} has the name or the id of an earlier one"
        parents[folder.id] = folder.parent
        names.add(bare(folder.name))
    for folder in folders:
        if folder.parent and folder.parent not in parents:
            return f"the parent of {folder.name!r} is none of the folders{did_you_mean(folder.parent, list(parents))}"
    for folder in folders:
        above = folder.id
        for _ in range(MAX_DEPTH):
            above = parents.get(above, "")
        if above:
            return f"the folder {folder.name!r} lies inside itself, or more than {MAX_DEPTH} levels deep"
    return ""


def _tables(document: Mapping[str, Any], key: str, where: str) -> Iterable[tuple[str, dict[str, Any]]]:
    tables = document.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise WebdirError(f"{where}: each {key} must be a table under [[{key}]]")
    return [(f"{where}, {key} {number}", table) for number, table in enumerate(tables, 1)]


def _text(table: Mapping[str, Any], key: str, where: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str):
        raise WebdirError(f"{where}: {key} must be text in quotes, not {value!r}")
    return value.strip()


def _folder(table: Mapping[str, Any], where: str) -> AdvisedFolder:
    keys = ("id", "name", "parent", "description", "scope")
    check_keys(table, (*keys, "synonyms"), where)
    id_, name, parent, description, scope = (_text(table, key, where) for key in keys)
    if not is_id(id_):
        raise WebdirError(f"{where}: id must be lower-case ASCII letters, digits and hyphens, not {id_!r}")
    if not name:
        raise WebdirError(f"{where}: a folder needs a name")
    return AdvisedFolder(id_, name, parent, description, scope, strings(table, "synonyms", where))


def _site(table: Mapping[str, Any], folder_ids: list[str], where: str) -> AdvisedSite:
    check_keys(table, ("id", "model", "tree", "seen", "pages"), where)
    filed = table.get("pages", {})
    if not isinstance(filed, dict):
        raise WebdirError(f"{where}: pages must be a table of folder ids and URLs")
    pages = {}
    for id_ in filed:
        if id_ not in folder_ids:
            raise WebdirError(f"{where}: no folder has the id {id_!r}{did_you_mean(id_, folder_ids)}")
        pages[id_] = strings(filed, id_, where)
    seen = {}
    for mark in _text(table, "seen", where).split():
        address, _, names = mark.partition(":")
        seen[address] = names
    return AdvisedSite(pages, _text(table, "model", where), _text(table, "tree", where), seen)


def advice_text(advice: Advice) -> str:
    """The file's text. The same advice always gives the same text, so that a diff shows what changed."""
    blocks = [_HEADER + f"format = {FORMAT}\n" + _lines(waiting=sorted(advice.waiting))]
    for folder in advice.folders:
        lines = _lines(id=folder.id, name=folder.name, parent=folder.parent, description=folder.description)
        blocks.append("[[folder]]\n" + lines + _lines(scope=folder.scope, synonyms=list(folder.synonyms)))
    for site_id, site in sorted(advice.sites.items()):
        filed = {f"pages.{id_}": list(urls) for id_, urls in site.pages.items()}
        seen = " ".join(f"{address}:{names}" for address, names in sorted(site.seen.items()))
        blocks.append("[[site]]\n" + _lines(id=site_id, model=site.model, **filed, tree=site.tree, seen=seen))
    for question, site_id in sorted(advice.answers):
        answer = asdict(advice.answers[question, site_id])
        blocks.append("[[answer]]\n" + _lines(question=question, site=site_id, **answer))
    return "\n".join(blocks)


def _lines(**values: str | list[str]) -> str:
    return "".join(f"{key} = {toml_value(value)}\n" for key, value in values.items() if value)
