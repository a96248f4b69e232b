import pytest

from webdir.text.language import HAN, language

GERMAN = "Wir freuen uns auf die Tagung und das Programm"
ENGLISH = "We are glad to welcome you to the meeting of our society, and we hope that you will enjoy it with all of us"


@pytest.mark.parametrize(
    ("text", "declared", "expected"),
    [
        (GERMAN, "", "de"),
        (GERMAN, "en-us", "de"),
        ("Bienvenue sur le site de notre équipe et de nos projets", "en", "fr"),
        ("Anna de Vries, Jan van der Berg, Maria de la Cruz " + "Name Name " * 20, "en", "en"),
        ("Vi är en förening som arbetar med de unga", "sv", "sv"),
        (ENGLISH, "ja", "en"),
        ("研究室へようこそ", "en", "ja"),
        ("山田太郎 教授", "", HAN),
        ("山田太郎 教授", "ja", "ja"),
        ("", "", "en"),
    ],
)
def test_language(text, declared, expected):
    assert language(text, declared) == expected
