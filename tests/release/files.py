"""A working copy of a release's files, and the commands run on it."""

import contextlib
import json
import shutil
from pathlib import Path

from click.testing import CliRunner

from webdir.cli import main

RELEASED = Path(__file__).with_name("0.1.0")
VOCABULARY = ("-s", "WEBDIR_VOCABULARY_FILES=vocabulary.toml")
CORRECTIONS = ("--curation", "curation.toml", *VOCABULARY)


class WorkingCopy:
    def __init__(self, folder):
        self.folder = Path(shutil.copytree(RELEASED, folder / "copy"))

    def webdir(self, *arguments, **options):
        """Run a command in this process, and return what it printed."""
        with contextlib.chdir(self.folder):
            result = CliRunner().invoke(main, arguments, catch_exceptions=False, **options)
        assert result.exit_code == 0, result.output
        return result.stdout

    def build(self, output, *arguments):
        self.webdir("build", "crawl.sqlite", "--output", output, *arguments)
        return Published(self.folder / output)


class Published:
    """An output folder, as a program reads it."""

    def __init__(self, path):
        self.path = path
        self.data = json.loads(self.text("directory.json"))
        self.sites = {site["id"]: site for site in self.data["sites"]}
        self.folders, self.parents = {}, {}
        self._index(self.data["folders"], parent=None)

    def _index(self, folders, parent):
        for folder in folders:
            self.folders[folder["id"]] = folder
            self.parents[folder["id"]] = parent
            self._index(folder["folders"], folder["id"])

    def text(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def urls_in(self, folder_id):
        return [page["url"] for page in self.folders[folder_id]["pages"]]

    def folders_of(self, url):
        return {folder_id for folder_id in self.folders if url in self.urls_in(folder_id)}

    def destination(self, folder_id):
        """The folder that a visitor to this id sees, if any."""
        return folder_id if folder_id in self.folders else self.data["redirects"].get(folder_id)


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def losses(old, new, where=""):
    """Where `new` lacks or changes a value of `old`. It may have more keys, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        found = [f"{where}/{key} is gone" for key in old if key not in new]
        for key in old.keys() & new.keys():
            found += losses(old[key], new[key], f"{where}/{key}")
        return found
    if isinstance(old, list) and isinstance(new, list | tuple) and len(old) == len(new):
        return losses(dict(enumerate(old)), dict(enumerate(new)), where)
    return [] if old == new else [f"{where} was {old!r} and is {new!r}"]
