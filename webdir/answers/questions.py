"""The user's questions, and the TOML file that holds them."""

import re
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from webdir.errors import WebdirError
from webdir.helpers.messages import did_you_mean
from webdir.helpers.toml_tables import check_format, check_keys, strings
from webdir.helpers.user_files import read_toml
from webdir.text.phrases import bare

FORMAT = 1
MAX_QUESTIONS = 50
MAX_QUESTION_LENGTH = 300

_KEYS = ("id", "ask", "type", "heading", "folder", "words")
_OTHER_SPELLINGS = {"folders": "folder", "word": "words"}


class ValueType(StrEnum):
    DATE = "date"
    TIME = "time"
    MONEY = "money"
    NUMBER = "number"
    PHONE = "phone"
    EMAIL = "email"
    TEXT = "text"


@dataclass(frozen=True, slots=True)
class Question:
    id: str
    ask: str
    type: ValueType
    heading: str = ""
    """A shorter name for its column."""
    folders: tuple[str, ...] = ()
    """The ids or names of the folders in whose pages the answer is likely to be."""
    words: tuple[str, ...] = ()
    """What else the sites may call the value."""

    @property
    def name(self) -> str:
        return self.heading or self.ask


def read_questions(path: Path) -> list[Question]:
    document = _with_plain_keys(read_toml(path), str(path))
    check_format(document.pop("format", FORMAT), FORMAT, path)
    if "questions" in document and "question" not in document:
        document["question"] = document.pop("questions")
    if document.keys() & set(_KEYS):
        raise WebdirError(f"{path}: begin each question with the line [[question]]")
    check_keys(document, ["question"], str(path))

    tables = _tables(document.get("question", []), path)
    if not tables:
        raise WebdirError(f"{path} has no questions: begin each with the line [[question]]")
    if len(tables) > MAX_QUESTIONS:
        raise WebdirError(f"{path} has {len(tables):,} questions, and the limit is {MAX_QUESTIONS}")
    questions: dict[str, Question] = {}
    for number, table in enumerate(tables, 1):
        where = f"{path}, question {number}"
        question = _question(_with_plain_keys(table, where), where)
        if question.id.casefold() in questions:
            raise WebdirError(f"{where}: an earlier question has the id {question.id!r} too")
        questions[question.id.casefold()] = question
    return list(questions.values())


def _tables(value: object, path: Path) -> list[dict[str, Any]]:
    """`[[question]]` as documented, and also a lone `[question]` and `[question.its-id]`."""
    if isinstance(value, dict):
        if all(isinstance(table, dict) for table in value.values()):
            return [{"id": id_, **table} for id_, table in value.items()]
        return [value]
    if not isinstance(value, list) or not all(isinstance(table, dict) for table in value):
        raise WebdirError(f"{path}: begin each question with the line [[question]]")
    return value


def _with_plain_keys(table: dict[str, Any], where: str) -> dict[str, Any]:
    plain = {}
    for typed, value in table.items():
        key = typed.strip().lower()
        key = _OTHER_SPELLINGS.get(key, key)
        if key in plain:
            raise WebdirError(f"{where}: {key} is given twice")
        plain[key] = value
    return plain


def _question(table: dict[str, Any], where: str) -> Question:
    check_keys(table, _KEYS, where)
    for key in ("id", "ask", "type"):
        if not bare(_text(table, key, where)):
            raise WebdirError(f"{where}: {key} is missing")
    id_ = _text(table, "id", where)
    if not re.fullmatch(r"\w[\w.-]*", id_):
        raise WebdirError(f"{where}: id must be made of letters, digits and hyphens, not {id_!r}")
    return Question(
        id=id_,
        ask=_text(table, "ask", where),
        type=_type(_text(table, "type", where), where),
        heading=_text(table, "heading", where),
        folders=_hints(table, "folder", where),
        words=_hints(table, "words", where),
    )


def _text(table: dict[str, Any], key: str, where: str) -> str:
    value = table.get(key, "")
    if type(value) not in (str, int):
        raise WebdirError(f"{where}: {key} must be text in quotes, not {str(value)[:80]}")
    text = " ".join(str(value).split())
    if len(text) > MAX_QUESTION_LENGTH:
        raise WebdirError(f"{where}: {key} is longer than the limit of {MAX_QUESTION_LENGTH} characters")
    return text


def _hints(table: dict[str, Any], key: str, where: str) -> tuple[str, ...]:
    hints = strings(table, key, where) if table.get(key) != "" else ()
    if sum(map(len, hints)) > MAX_QUESTION_LENGTH:
        raise WebdirError(f"{where}: {key} is longer than the limit of {MAX_QUESTION_LENGTH} characters")
    return hints


def _type(typed: str, where: str) -> ValueType:
    names = [str(value_type) for value_type in ValueType]
    if bare(typed) not in names:
        raise WebdirError(f"{where}: type must be one of {', '.join(names)}, not {typed!r}{did_you_mean(typed, names)}")
    return ValueType(bare(typed))
