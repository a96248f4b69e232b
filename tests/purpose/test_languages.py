"""The shipped vocabulary in each of its languages. `menus/` has labels as sites print them, by kind of site."""

import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from webdir.directory.purpose.phrasebook import Phrasebook, strongest
from webdir.directory.purpose.vocabulary import Vocabulary

MENUS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("menus/*"))}


@cache
def vocabulary(language):
    return Vocabulary().for_languages({language})


@pytest.mark.parametrize("language", MENUS)
def test_menu_labels_are_read_as_their_purposes(language):
    phrasebook = Phrasebook(vocabulary(language), language)
    purposes_for = cache(lambda kind: vocabulary(language).purposes({kind: 1}))

    def purpose_of(label, kind):
        purposes = purposes_for(kind)
        matches = phrasebook.for_kinds([kind]).matches(label)
        found = strongest([match for match in matches if match.phrase.purpose in purposes], {kind: 1})
        best = max((match.strength for match in found.values()), default=0)
        return {key for key, match in found.items() if match.strength == best >= 0.5}

    read = ((kind, label, key) for kind, menu in MENUS[language].items() for label, key in menu.items())
    assert [(kind, label, found) for kind, label, key in read if key not in (found := purpose_of(label, kind))] == []


@pytest.mark.slow
@pytest.mark.parametrize("language", MENUS)
def test_names_are_short_and_no_siblings_share_one(language):
    """A purpose that has no name in the language is named by the sites' own labels."""
    for kind in {statement.kind for statement in vocabulary(language).statements}:
        purposes = vocabulary(language).purposes({kind: 1}).values()
        named = [one for one in purposes if one.is_expected and language in one.names]
        assert [one.key for one in named if not 0 < len(one.names[language]) <= 40] == []
        names = Counter((one.parent, one.names[language].casefold()) for one in named)
        assert [(kind, name) for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("language", MENUS)
def test_a_language_adds_no_purpose_of_its_own(language):
    assert {one.key for one in vocabulary(language).statements} == {one.key for one in Vocabulary().statements}
