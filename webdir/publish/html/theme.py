"""Templates, interface text and assets: the shipped ones, under the user's."""

import re
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from types import FrameType, SimpleNamespace
from typing import Any

import jinja2
from jinja2 import nodes
from markupsafe import Markup

from webdir.directory.model import Directory, walk
from webdir.directory.tagging import is_doubtful
from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.helpers.templating import html_environment
from webdir.helpers.toml_tables import check_keys
from webdir.helpers.user_files import read_text, read_toml
from webdir.text.words import JAPANESE, KANA

SHIPPED_PREFIX = "webdir/"
"""Names a shipped template even where the user has replaced it, so that theirs can extend it."""

_NOT_PUBLISHED = {"hits.html", "report.html"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_WHOLE_PAGE = re.compile(r"<(?:!doctype|html|head|body)\b", re.IGNORECASE)
_JAPANESE = re.compile(f"[{JAPANESE}]")
_KANA = re.compile(f"[{KANA}]")


def language_of(directory: Directory) -> str:
    """Japanese if most folders' names are, and otherwise English. Kana in a name or title tell it from Chinese."""
    names = [folder.name for folder, _ in walk(directory.folders)]
    names = names or [site.name for site in directory.sites]
    if sum(bool(_JAPANESE.search(name)) for name in names) * 2 <= len(names):
        return "en"
    titles = []
    for site in directory.sites:
        for root in site.tree:
            titles += [page.title for page in (root, *root.children)]
    return "ja" if any(map(_KANA.search, names + titles)) else "en"


class Theme:
    def __init__(self, overrides: Path | None, language: str) -> None:
        self.language = language
        self._shipped = files("webdir.templates")
        self._overrides = overrides
        self._layers: list[Traversable] = [self._shipped]
        if overrides:
            self._check_overrides(overrides)
            self._layers.append(overrides)
        self.strings = self._read_strings()
        self.environment = html_environment(jinja2.FunctionLoader(self._source))
        self.environment.tests["doubtful"] = is_doubtful
        self.environment.filters["markup_of"] = _markup_of

    def text(self, key: str, **values: object) -> str:
        """An interface text. `KEY_one`, where there is one, stands in when `n` is 1."""
        pattern = self.strings[key]
        if values.get("n") == 1:
            pattern = self.strings.get(f"{key}_one") or pattern
        shown = {name: f"{value:,}" if isinstance(value, int) else str(value) for name, value in values.items()}
        return _PLACEHOLDER.sub(lambda found: shown.get(found[1], found[0]), pattern)

    def macros(self, name: str) -> Any:
        """A template's macros. The shipped ones stand in for any that the user's template lacks."""
        shipped = _macros_of(self.environment.get_template(SHIPPED_PREFIX + name))
        own = _macros_of(self.environment.get_template(name))
        missing = shipped.keys() - own.keys()
        for unknown in sorted(own.keys() - shipped.keys()):
            hint = did_you_mean(unknown, missing, cutoff=0.8)
            if hint:
                raise WebdirError(f"{self._overrides}: {name} has a macro {unknown!r} that no page uses{hint}")
        if not own:
            raise WebdirError(f"{self._overrides}: {name} has none of the macros {', '.join(sorted(shipped))}")
        return SimpleNamespace(**(shipped | own))

    def check_blocks(self) -> None:
        """Jinja passes over a block that nothing shows, so a misspelt one would go unnoticed."""
        if not self._overrides:
            return
        for file in sorted(self._overrides.glob("[!._]*.html")):
            tree = self._parsed(file.name)
            blocks = {block.name: block for block in tree.find_all(nodes.Block)}
            extends = tree.find(nodes.Extends)
            if not extends and file.name == "base.html":
                if not {"page", "content"} & blocks.keys():
                    raise WebdirError(f"{file} has no block 'content', so pages would be empty{_begin_with(file.name)}")
                if not tree.find(nodes.Include):
                    self.check_page(file.name, read_text(file))
            if not extends or not isinstance(extends.template, nodes.Const):
                continue
            inherited = self._blocks_of(extends.template.value)
            shown = inherited | _blocks_used_within(tree)
            for name, block in blocks.items():
                if name not in shown:
                    hint = did_you_mean(name, inherited) or f" (it has {', '.join(sorted(inherited))})"
                    raise WebdirError(
                        f"{file}, line {block.lineno}: {extends.template.value} has no block {name!r}{hint}"
                    )

    def check_page(self, template: str, html: str) -> None:
        """A template that fills blocks but extends nothing renders only what is in them."""
        if not self._overrides or _WHOLE_PAGE.search(html):
            return
        name = template if (self._overrides / template).is_file() else "base.html"
        if name != "base.html" and self._parsed(name).find(nodes.Extends):
            name = "base.html"
        raise WebdirError(f"{self._overrides / name} does not make a whole page{_begin_with(name)}")

    def assets(self) -> dict[str, bytes]:
        """Each asset's content by its path in the site. The user's replace the shipped ones."""
        contents = {}
        for layer in self._layers:
            if (layer / "assets").is_dir():
                for path, file in _files(layer / "assets", "assets"):
                    contents[path] = file.read_bytes()
        return contents

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        """Turn whatever goes wrong in a template of the user's into one line. Any other fault is left as it is."""
        try:
            yield
        except WebdirError:
            raise
        except Exception as error:
            frames = list(traceback.walk_tb(error.__traceback__))
            places = [_place(frame, line) for frame, line in frames if _is_template(frame)]
            # A macro that takes too few arguments fails before any line of it runs.
            is_in_jinja = frames[-1][0].f_globals.get("__package__") == "jinja2"
            if not self._overrides or not (places or is_in_jinja or isinstance(error, jinja2.TemplateError)):
                raise
            theirs = [f"{file}, line {line}" for file, line in places if file.is_relative_to(self._overrides)]
            where = theirs[-1] if theirs else self._overrides
            raise WebdirError(f"{where}: {type(error).__name__}: {error}") from error

    def _parsed(self, name: str) -> nodes.Template:
        found = self._source(name)
        if not found:
            raise jinja2.TemplateNotFound(name)
        return self.environment.parse(found[0], name, found[1])

    def _blocks_of(self, name: str) -> set[str]:
        """Those of a template and of all that it extends."""
        blocks: set[str] = set()
        seen = set()
        while name not in seen:
            seen.add(name)
            tree = self._parsed(name)
            blocks.update(block.name for block in tree.find_all(nodes.Block))
            extends = tree.find(nodes.Extends)
            if extends and isinstance(extends.template, nodes.Const):
                name = extends.template.value
        return blocks

    def _source(self, name: str) -> tuple[str, str, None] | None:
        layers = [self._shipped] if name.startswith(SHIPPED_PREFIX) else self._layers
        for layer in reversed(layers):
            file = layer / name.removeprefix(SHIPPED_PREFIX)
            if file.is_file():
                return read_text(file), str(file), None
        return None

    def _check_overrides(self, overrides: Path) -> None:
        if not overrides.is_dir():
            raise WebdirError(f"WEBDIR_TEMPLATES must be a folder, and {overrides} is not one")
        known = sorted({file.name for file in self._shipped.iterdir() if file.name.endswith(".html")} - _NOT_PUBLISHED)
        names = [file.name for file in overrides.iterdir() if file.suffix in (".html", ".css", ".js", ".toml")]
        for name in sorted(names):
            if not name.endswith(".html"):
                folder = "strings" if name.endswith(".toml") else "assets"
                raise WebdirError(f"{overrides / name} would not be used: move it into {overrides / folder}")
            if not name.startswith(("_", ".")):
                check_keys({name: None}, known, f"{overrides} (your own partials begin with _)")

    def _read_strings(self) -> dict[str, str]:
        """The user's texts, then the language's shipped ones, then English. `ja-JP` falls back on `ja`."""
        tags = dict.fromkeys([self.language.partition("-")[0].lower(), self.language])
        candidates = [layer / "strings" / f"{tag}.toml" for layer in self._layers for tag in tags]
        found = [file for file in candidates if file.is_file()]
        if not found:
            raise WebdirError(
                f"WEBDIR_LANGUAGE must be en, ja or a language with a file in WEBDIR_TEMPLATES/strings/, "
                f"not {self.language!r}"
            )
        english = read_toml(self._shipped / "strings" / "en.toml")
        strings = dict(english)
        for file in found:
            given = read_toml(file)
            _check_strings(given, english, str(file))
            # A language without a singular gives only KEY, which must then replace the English KEY_one too.
            strings |= {f"{key}_one": text for key, text in given.items() if f"{key}_one" in english}
            strings |= given
        return strings


def _markup_of(rows: Iterable[tuple[str, Markup]], *kinds: str) -> Markup:
    """The rendered rows of these kinds. Jinja's own `join` would check each for whether it is escaped."""
    return Markup("".join([row for kind, row in rows if kind in kinds]))


def _is_template(frame: FrameType) -> bool:
    return frame.f_code.co_filename.endswith((".html", ".xml"))


def _place(frame: FrameType, line: int) -> tuple[Path, int]:
    """Jinja gives a template's own line only while it renders a page, and not in a macro that is called from Python."""
    template = frame.f_globals.get("__jinja_template__")
    return Path(frame.f_code.co_filename), template.get_corresponding_lineno(line) if template else line


def _macros_of(template: jinja2.Template) -> dict[str, Any]:
    return {name: value for name, value in vars(template.module).items() if not name.startswith("_")}


def _blocks_used_within(tree: nodes.Template) -> set[str]:
    """The blocks that a template shows by itself: inside another block, or as `self.NAME()`."""
    names: set[str] = set()
    for block in tree.find_all(nodes.Block):
        names.update(inner.name for inner in block.find_all(nodes.Block))
    for use in tree.find_all(nodes.Getattr):
        if isinstance(use.node, nodes.Name) and use.node.name == "self":
            names.add(use.attr)
    return names


def _begin_with(name: str) -> str:
    return f'; to change only some blocks, begin it with {{% extends "{SHIPPED_PREFIX}{name}" %}}'


def _check_strings(given: dict[str, Any], english: dict[str, str], where: str) -> None:
    check_keys(given, english, where)
    for key, text in given.items():
        if not isinstance(text, str):
            raise WebdirError(f"{where}: {key} must be text, not {text!r}")
        for name in _PLACEHOLDER.findall(text):
            if f"{{{name}}}" not in english[key]:
                raise WebdirError(f"{where}: {key} has no {{{name}}} to fill in; in English it is {english[key]!r}")


def _files(folder: Traversable, path: str) -> Iterator[tuple[str, Traversable]]:
    for file in folder.iterdir():
        if file.is_dir():
            yield from _files(file, f"{path}/{file.name}")
        elif not file.name.startswith("."):
            yield f"{path}/{file.name}", file
