"""A filed page's type agrees with its folder."""

import tomllib
from importlib.resources import files

import pytest

from webdir.categories.dimensions import CATEGORIES
from webdir.directory import tagging


@pytest.mark.parametrize(
    ("own", "folder", "home", "expected"),
    [
        ("personal-info", "dates", "event", "event"),
        (None, "contact", None, "contact"),
        ("contact/directions", "venue", "event", "contact/directions"),
        ("article/news", "news", None, "article/news"),
        (None, "program", "course", "course"),
        ("course", "program", "event", "event"),
        ("article", "program", None, None),
        ("organisation-info/about", "about", "personal-info", "personal-info"),
    ],
)
def test_the_type_in_a_folder(own, folder, home, expected):
    assert tagging._type_in_folder(own, folder, home) == expected


def test_the_table_names_only_types_and_purposes():
    package = files("webdir.directory")
    purposes = set()
    for file in (package / "purpose" / "vocabularies").iterdir():
        if file.name.endswith(".toml"):
            purposes.update(tomllib.loads(file.read_text("utf-8"))["purpose"])
    for table in tomllib.loads((package / "folder_types.toml").read_text("utf-8")).values():
        assert set(table) <= set(CATEGORIES["bibliographic"])
        assert [name for names in table.values() for name in names if name not in purposes] == []
