"""The shipped vocabulary in each of its languages. `menus/` has labels as sites print them, by kind of site."""

import tomllib
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from webdir.directory.purpose.phrasebook import Phrasebook, strongest
from webdir.directory.purpose.topic import SURE
from webdir.directory.purpose.vocabulary import Vocabulary

MENUS = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(Path(__file__).parent.glob("menus/*"))}


@cache
def vocabulary(language):
    return Vocabulary().for_languages({language})


@pytest.mark.parametrize("language", MENUS)
def test_menu_labels_are_read_as_their_purposes(language):
    phrasebook = Phrasebook(vocabulary(language), language)

    def purpose_of(label, kind):
        purposes = vocabulary(language).purposes({kind: 1})
        matches = phrasebook.for_kinds([kind]).matches(label)
        found = strongest([match for match in matches if match.phrase.purpose in purposes], {kind: 1})
        best = max((score for score, _ in found.values()), default=0)
        return {key for key, (score, _) in found.items() if score == best >= SURE}

    read = ((kind, label, key) for kind, menu in MENUS[language].items() for label, key in menu.items())
    assert [(kind, label, found) for kind, label, key in read if key not in (found := purpose_of(label, kind))] == []


@pytest.mark.parametrize("language", MENUS)
def test_every_purpose_has_a_short_name_and_no_sibling_shares_it(language):
    for kind in {statement.kind for statement in vocabulary(language).statements}:
        keys = {one.key for one in vocabulary(language).statements if one.kind in (kind, "")}
        purposes = [one for key, one in vocabulary(language).purposes({kind: 1}).items() if key in keys]
        assert [one.key for one in purposes if not 0 < len(one.names.get(language, "")) <= 40] == []
        names = Counter((one.parent, one.names[language].casefold()) for one in purposes)
        assert [(kind, name) for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("language", MENUS)
def test_a_language_adds_no_purpose_of_its_own(language):
    assert {one.key for one in vocabulary(language).statements} == {one.key for one in Vocabulary().statements}
