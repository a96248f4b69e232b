import sys
from types import SimpleNamespace

import pytest

from webdir.text.phrases import StopPhrases
from webdir.text.words import japanese_tagger, morphemes, nouns, tidy


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call for Papers", "call paper"),
        ("The Libraries of our Children", "library child"),
        ("Important dates: 2027", "date"),
        ("Accepted PAPERS & posters", "paper poster"),
        ("Webinars", "webinar"),
        ("博士課程の入学案内", "博士 課程 入学 案内"),
        ("研究について", "研究"),
        ("ご挨拶", "挨拶"),
        ("沿\u3000革", "沿革"),
        ("ｱｸｾｽ", "アクセス"),
        ("学生のためのＰｒｏｊｅｃｔｓ for 2027", "学生 為 project"),
        ("Über die Förderung", "förderung"),
        ("हिन्दी विभाग", "हिन्दी विभाग"),
        ("»", ""),
        ("", ""),
    ],
)
def test_nouns(text, expected):
    assert nouns(text) == set(expected.split())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("  Call  for Papers!", ["Call", "for", "Papers"]),
        ("Ｗｅｂシステムの研究（2027）", ["Web", "システム", "の", "研究", "2027"]),
    ],
)
def test_a_morpheme_knows_where_it_stands(text, words):
    assert [tidy(text)[word.start : word.end] for word in morphemes(text)] == words


@pytest.mark.parametrize(
    ("text", "is_dropped", "is_dropped_to_start_page"),
    [
        ("Back", True, True),
        ("READ MORE »", True, True),
        ("« ｎｅｘｔ", True, True),
        ("続きを読む…", True, True),
        ("→", True, True),
        ("Go on!", True, True),
        ("Home", True, False),
        ("トップ", True, False),
        ("Next steps", False, False),
        ("Background", False, False),
    ],
)
def test_stop_phrases(text, is_dropped, is_dropped_to_start_page):
    stop = StopPhrases.load(["go on"])
    assert (stop.drops(text), stop.drops(text, to_start_page=True)) == (is_dropped, is_dropped_to_start_page)


def test_an_installed_but_empty_unidic_does_no_harm(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "unidic", SimpleNamespace(DICDIR=str(tmp_path)))
    assert [word.surface for word in japanese_tagger.__wrapped__()("研究室")] == ["研究", "室"]
