"""Mistakes in `-a` and `-o` that Scrapy would ignore, or report with a traceback for every page."""

import os
from collections.abc import Iterable
from dataclasses import fields
from inspect import signature
from pathlib import Path
from urllib.parse import urlparse

from scrapy import Spider
from w3lib.url import file_uri_to_path

from webdir.errors import WebdirError
from webdir.helpers.destinations import require_writable
from webdir.helpers.messages import did_you_mean
from webdir.options import PREFIX, Options

ARGUMENTS = ("sites", "only")


def check_arguments(spider: Spider, names: Iterable[str]) -> None:
    """Refuse only what looks meant for webdir: Scrapyd, a subclass or a feed's URI may have arguments of its own."""
    feeds = " ".join(map(str, spider.settings.getdict("FEEDS")))
    for name in names:
        if hasattr(type(spider), name) or name in signature(type(spider)).parameters or f"%({name})" in feeds:
            continue
        plain = name.upper().replace("-", "_").removeprefix(PREFIX).lower()
        if hint := did_you_mean(plain, {known: known for known in ARGUMENTS}, cutoff=0.75):
            raise WebdirError(f"unknown argument {name!r}{hint}")
        if plain in (field.name for field in fields(Options)):
            raise WebdirError(f"{name!r} is a setting, not an argument: give -s {PREFIX}{plain.upper()}=...")


def check_feeds(spider: Spider) -> None:
    """Refuse a local feed that cannot be written, without touching it."""
    for uri in map(str, spider.settings.getdict("FEEDS")):
        if urlparse(uri).scheme not in ("", "file"):
            continue
        path = Path(file_uri_to_path(uri) if uri.startswith("file:") else uri)
        try:
            if not path.exists():
                require_writable(path.parent)
            elif path.is_dir() or not os.access(path, os.W_OK):
                raise WebdirError(f"cannot write the feed {path}: it is {'a folder' if path.is_dir() else 'read-only'}")
        except OSError as error:
            raise WebdirError(f"cannot write the feed {path}: {error.strerror}") from error
