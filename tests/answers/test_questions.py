"""The questions file."""

import pytest

from webdir.answers.questions import Question, ValueType, read_questions
from webdir.errors import WebdirError

CLEAN = '[[question]]\nid = "fee"\nask = "Entry fee"\ntype = "money"\nfolder = "prices"\nwords = ["admission"]\n'
FEE = Question("fee", "Entry fee", ValueType.MONEY, folders=("prices",), words=("admission",))


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "questions.toml").write_bytes(text.encode(encoding))
    return read_questions(tmp_path / "questions.toml")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        ("format = 1\n" + CLEAN.replace("[[question]]", "[[Questions]]").replace('"money"', '" Money "'), "utf-8"),
        (CLEAN.replace('[[question]]\nid = "fee"', "[question.fee]").replace("folder", "Folders"), "utf-8"),
    ],
)
def test_a_file_is_read_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == [FEE]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no questions"),
        (CLEAN.replace("[[question]]", ""), r"begin each question with the line \[\[question\]\]"),
        (CLEAN.replace("money", "mony"), "question 1: type must be one of .*did you mean 'money'"),
        (CLEAN.replace("ask =", "asks ="), "did you mean 'ask'"),
        (CLEAN.replace("Entry fee", " "), "ask is missing"),
        (CLEAN.replace('"fee"', '"a/b"'), "id must be made of"),
        (CLEAN.replace("Entry fee", "fee " * 100), "limit of 300 characters"),
        (CLEAN * 2, "question 2: an earlier question has the id 'fee'"),
        (CLEAN * 51, "the limit is 50"),
        ("format = 2\n" + CLEAN, "format 2"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(WebdirError, match=message):
        read(tmp_path, text)
