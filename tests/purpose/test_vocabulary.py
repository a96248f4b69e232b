"""The shipped vocabulary, and users' own files."""

import re

import pytest

from tests.purpose.sites import directory, flat, titles
from webdir.directory.purpose.vocabulary import Vocabulary
from webdir.errors import WebdirError

OTHERS = ("Keynotes", "Contact", "News", "Sponsors", "Dates")


def test_every_shipped_purpose_has_both_names_and_a_parent_that_exists():
    vocabulary = Vocabulary()
    keys = {statement.key for statement in vocabulary.statements}
    assert {statement.parent for statement in vocabulary.statements if statement.parent} <= keys
    names = {key: purpose.names for key, purpose in vocabulary.purposes({}).items()}
    assert [key for key in keys if not {"en", "ja"} <= names[key].keys()] == []
    assert [name for own in names.values() for name in own.values() if len(name) > 40 or name[-1] in "?*"] == []


def own_file(tmp_path, text):
    (path := tmp_path / "own.toml").write_text(text, encoding="utf-8")
    return (path,)


def test_a_user_adds_a_purpose_extends_one_and_switches_one_off(tmp_path):
    files = own_file(
        tmp_path,
        """
        [purpose.wellness]
        name = "Wellness"
        parent = "venue"
        en = ["yoga", "quiet room"]

        [purpose.venue]
        name = "The Place"
        en = "whereabouts"

        [purpose.accommodation]
        off = true
        """,
    )
    sites = flat(*OTHERS, "Yoga", "Venue", "Hotels"), flat(*OTHERS, "Quiet room", "Whereabouts", "Lodging")
    folders = directory(tmp_path, *sites, vocabulary_files=files)
    assert titles(folders, "The Place") == ["Venue", "Whereabouts"]
    assert [entry.title for entry in folders["The Place > Wellness"].entries] == ["Yoga", "Quiet room"]
    assert "accommodation" not in {folder.id for folder in folders.values()}


def test_a_users_plain_name_holds_in_any_language(tmp_path):
    files = own_file(tmp_path, 'format = "1"\n[purpose.contact]\nname = "Schreiben Sie uns"')
    assert list(directory(tmp_path, *[flat("Kontakt", lang="de")] * 3, vocabulary_files=files)) == ["Schreiben Sie uns"]


def test_a_users_file_works_with_the_shipped_ones_off(tmp_path):
    files = own_file(tmp_path, '[purpose.beds]\nname = "Beds"\nen = ["hotels", "lodging"]')
    folders = directory(
        tmp_path, flat("Hotels", "Schedule"), flat("Lodging", "Agenda"), vocabulary=False, vocabulary_files=files
    )
    assert list(folders) == ["Beds"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 2", "has format 2"),
        ("[purposes.a]", "unknown key 'purposes' (did you mean 'purpose'?)"),
        ('[purpose]\nname = "A"', "begin each purpose with a line"),
        ('[purpose."A b"]\nname = "A"', "a key is lower-case"),
        ('[purpose.a]\nen = ["x"]', "purpose 'a': no vocabulary has this purpose, so it needs a name"),
        ('[purpose.a]\nname = "A"\nsynonyms = ["x"]', "unknown key 'synonyms'"),
        ('[purpose.a]\nname = "A"\nen = [1]', "en must be text or a list of texts"),
        ("[purpose.a]\nname = 3", 'write name = "Text"'),
        ('[purpose.a]\nname = "A"\nparent = "nowhere"', "no vocabulary has its parent, 'nowhere'"),
        ('[purpose.venue]\noff = "yes"', "off must be true or false"),
        ('[purpose.venue]\nparent = "visa"\n[purpose.visa]\nparent = "venue"', "each other's parents: venue, visa"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    with pytest.raises(WebdirError, match=rf"own\.toml.*{re.escape(message)}"):
        Vocabulary(extra_files=own_file(tmp_path, text))
