"""The directory as data."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from webdir.directory.model import Directory, Folder, ListedSite

FORMAT = 1


def write_json(directory: Directory, folder: Path) -> None:
    document = {
        "format": FORMAT,
        "method": directory.method,
        "sites": [_site(site) for site in directory.sites],
        "folders": [_folder(top) for top in directory.folders],
    }
    (folder / "directory.json").write_text(json.dumps(document, ensure_ascii=False) + "\n", encoding="utf-8")


def _site(site: ListedSite) -> dict[str, Any]:
    return {name: getattr(site, name) for name in ("id", "name", "url", "status", "note", "crawled", "pages")}


def _folder(folder: Folder) -> dict[str, Any]:
    return {
        "id": folder.id,
        "name": folder.name,
        "description": folder.description,
        "pages": [asdict(entry) for entry in folder.entries],
        "folders": [_folder(child) for child in folder.folders],
    }
