"""Every setting of the product. The field `max_pages` is the Scrapy setting `WEBDIR_MAX_PAGES`, and so on."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

from webdir.errors import WebdirError
from webdir.helpers.toml_tables import check_keys

PREFIX = "WEBDIR_"
METHODS = ("purpose", "anchor")


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    output: Path = Path("out/site")
    store: Path = Path("out/crawl.sqlite")
    cache: Path | None = None
    processes: int = 0
    curation: Path | None = None
    questions: Path | None = None
    advice: Path | None = None
    advice_model: str = ""
    advice_url: str = ""
    advice_exchange: Path | None = None
    advice_context: int = 0
    report: Path | None = None
    dry_run: bool = False

    sites: str = ""
    only: tuple[str, ...] = ()
    archive: tuple[Path, ...] = ()
    max_pages: int = 1000
    parallel_sites: int = 32
    feed: bool = False
    worker: bool = False
    queue: str = "directory:start_urls"

    method: str = "purpose"
    stop_words: tuple[str, ...] = ()
    vocabulary: bool = True
    vocabulary_files: tuple[Path, ...] = ()
    embeddings: bool = False
    embedding_model: str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    anchor_alpha: float = 0.5
    anchor_beta: float = 0.6
    anchor_min_pairs: int = 2
    anchor_linkage: str = "complete"

    rules: tuple[Path, ...] = ()
    url_field: str = "url"
    categories_field: str = "categories"

    title: str = ""
    language: str = ""
    templates: Path | None = None
    base_url: str = ""

    def __post_init__(self) -> None:
        self._require("method", self.method in METHODS, " or ".join(METHODS))
        self._require("method", self.method == "purpose" or not self.advice, f"purpose with {PREFIX}ADVICE")
        self._require("anchor_linkage", self.anchor_linkage in ("complete", "max"), "complete or max")
        for name in ("anchor_alpha", "anchor_beta"):
            self._require(name, 0 <= getattr(self, name) <= 1, "from 0 to 1")
        for name in ("max_pages", "parallel_sites", "anchor_min_pairs"):
            self._require(name, getattr(self, name) >= 1, "1 or more")
        self._require("processes", self.processes >= 0, "1 or more, or 0 for all cores")
        is_tag = re.fullmatch(r"([a-zA-Z]{2,3}(-[a-zA-Z0-9]{2,8})*)?", self.language)
        self._require("language", bool(is_tag), "a language tag such as en or ja")
        is_folder_url = re.fullmatch(r"(https?://[^\s/?#]+[^\s?#]*(?<!\.html))?", self.base_url)
        self._require("base_url", bool(is_folder_url), "the URL of a folder, such as https://example.org/directory/")

    def cache_for(self, store: Path) -> Path:
        return self.cache or store.parent / ".webdir-cache"

    def _require(self, name: str, holds: bool, expected: str) -> None:
        if not holds:
            raise WebdirError(f"{PREFIX}{name.upper()} must be {expected}, not {getattr(self, name)!r}")

    @classmethod
    def from_settings(cls, settings: Mapping[Any, Any]) -> Self:
        """From Scrapy's settings or any other mapping. Values may be text, as they are on a command line."""
        known = {PREFIX + field.name.upper(): field for field in fields(cls)}
        given = {name: settings[name] for name in settings if str(name).startswith(PREFIX)}
        check_keys(dict.fromkeys(given), known, "settings")
        values = {}
        for name, value in given.items():
            convert, expected = _CONVERSIONS[known[name].type]
            try:
                if value is not None:
                    values[known[name].name] = convert(value)
            except (ValueError, TypeError, KeyError, RuntimeError) as error:
                raise WebdirError(f"{name} must be {expected}, not {value!r}") from error
        return cls(**values)


def _flag(value: object) -> bool:
    return {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}[str(value).lower()]


def _path(value: object) -> Path:
    if not str(value):
        raise ValueError
    return Path(str(value)).expanduser()


def _texts(value: str | Path | Iterable[object]) -> tuple[str, ...]:
    items = str(value).split(",") if isinstance(value, str | Path) else value
    return tuple(text for item in items if (text := str(item).strip()))


_CONVERSIONS: dict[object, tuple[Callable[[Any], Any], str]] = {
    str: (str, "text"),
    int: (int, "a whole number"),
    float: (float, "a number"),
    bool: (_flag, "1 or 0"),
    Path: (_path, "a path"),
    Path | None: (lambda value: _path(value) if value else None, "a path"),
    tuple[str, ...]: (_texts, "a list"),
    tuple[Path, ...]: (lambda value: tuple(map(_path, _texts(value))), "a list of paths"),
}
