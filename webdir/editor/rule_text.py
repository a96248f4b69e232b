"""Changing single rules in the text of a curation file, and leaving every other character as it is.

The text is cut into one block for each heading, and tomlkit edits only the block concerned. Given the whole file,
it would be slow, and would gather the rules of one kind that the editor has spread among others.
"""

import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from tomlkit.items import Array, Table

from webdir.directory.curation.file_format import parse_curation
from webdir.directory.curation.rules import AnswerRule, FolderRule, HomeRule, LinkRule, OrderRule, PageRule, SiteRule
from webdir.helpers.toml_tables import toml_value

Rule = TypeVar("Rule")
Value = str | bool | list[str]

_KINDS: dict[type, str] = {
    FolderRule: "folder",
    OrderRule: "order",
    PageRule: "page",
    SiteRule: "site",
    LinkRule: "link",
    HomeRule: "home",
    AnswerRule: "answer",
}
_BEFORE_HEADING = re.compile(r"^(?=[ \t]*\[)", re.MULTILINE)
_SUBJECT_KEYS = {"id", "url", "site"}
# Without underscores, since the file's reader takes `cross-list` and `crosslist` for `cross_list`.
_SPELLINGS = {"urls": "url", "hidden": "hide", "folder": "folders"}

_remembered = lru_cache(maxsize=1 << 15)
"""Each action reads every block again, and changes one."""


class Block:
    """A heading with its keys. The comments and blank lines after them mostly belong to the next rule."""

    def __init__(self, text: str) -> None:
        lines = re.findall(r".*\n", text)
        end = len(lines)
        while end and lines[end - 1].strip()[:1] in ("", "#") and _is_toml("".join(lines[: end - 1])):
            end -= 1
        self._body, self._tail = "".join(lines[:end]), "".join(lines[end:])

    @property
    def text(self) -> str:
        return self._body + self._tail

    @property
    def heading(self) -> str:
        """The name in `[[ ]]`, if it has such a heading."""
        return next(iter(tomllib.loads(self._body))) if self._body.lstrip().startswith("[[") else ""

    def rule(self, kind: type[Rule]) -> Rule | None:
        rule = _rule_in(self._body, _KINDS[kind])
        return rule if isinstance(rule, kind) else None

    def set(self, key: str, value: Value) -> None:
        with self._table() as table:
            table[_as_typed(key, table)] = tomlkit.value(toml_value(value))

    def add(self, key: str, item: str) -> None:
        with self._table() as table:
            key = _as_typed(key, table)
            items = table.get(key, [])
            if isinstance(items, Array):
                if item not in items:
                    items.append(item)
            elif items != item:
                table[key] = [items, item] if items else item

    def discard(self, key: str, is_meant: Callable[[str], bool]) -> None:
        """Take items out of a list, and the key with the last of them."""
        with self._table() as table:
            items = table.get(_as_typed(key, table), [])
            items = items if isinstance(items, list) else [items]
            for number in reversed(range(len(items))):
                if is_meant(str(items[number])):
                    del items[number]
        if not items:
            self.unset(key)

    def unset(self, key: str) -> None:
        with self._table() as table:
            table.pop(_as_typed(key, table), None)

    def delete(self) -> None:
        self._tail = self._tail.lstrip("\n")
        self._replace_body("")

    def says_nothing(self) -> bool:
        """Whether it is a rule with no more than the keys that name its subject."""
        if not self._body:
            return False
        with self._table() as table:
            return {_plain(key) for key in table} <= _SUBJECT_KEYS

    def _replace_body(self, body: str) -> None:
        """A comment whose line has gone gets a line of its own."""
        lost = [comment for comment in _comments(self._body) if comment not in body]
        self._body, self._tail = body, "".join(f"{comment}\n" for comment in lost) + self._tail

    @contextmanager
    def _table(self) -> Iterator[Table]:
        document = tomlkit.parse(self._body)
        table: Any = next(iter(document.values()))
        if isinstance(table, list):
            table = table[0]
        elif table.is_super_table():  # [folder.its-id]
            table = next(iter(table.values()))
        yield table
        self._replace_body(document.as_string())


class RuleText:
    def __init__(self, text: str) -> None:
        self._original = text
        self.blocks = [Block(part) for part in _parts(text if text.endswith("\n") or not text else f"{text}\n")]
        self._as_read = self._joined()
        self._changed: list[Block] = []
        self._rules: dict[type, list[tuple[Block, Any]]] = {}
        self._headings: dict[str, str] = {}

    def about(
        self,
        kind: type[Rule],
        subject: dict[str, Value],
        concerns: Callable[[Rule], bool],
        is_alone: Callable[[Rule], bool] = lambda rule: True,
    ) -> "Subject":
        """The rules on one thing. `subject` has the keys that name it. `is_alone` says that a rule names no other."""
        if kind not in self._rules:
            self._rules[kind] = [(block, rule) for block in self.blocks if (rule := block.rule(kind))]
        concerning = [(block, rule) for block, rule in self._rules[kind] if concerns(rule)]
        own = [block for block, rule in concerning if is_alone(rule)]
        self._changed += own
        # A later rule on many things would overrule a change to an earlier one.
        has_last_word = bool(own) and own[-1] is concerning[-1][0]
        return Subject(own, has_last_word, lambda: self._begin(kind, subject))

    def append(self, kind: type, keys: dict[str, Value]) -> None:
        """A rule at the end, which therefore has the last word."""
        self._append(_KINDS[kind], keys)

    def finished(self) -> str:
        """The new text, without the rules that no longer say anything."""
        for block in dict.fromkeys(self._changed):
            if block.says_nothing():
                block.delete()
        text = self._joined()
        if text == self._as_read:
            return self._original
        return text if self._as_read.endswith("\n\n") else text.rstrip("\n") + "\n"

    def _joined(self) -> str:
        return "".join(block.text for block in self.blocks)

    def _begin(self, kind: type, subject: dict[str, Value]) -> Block:
        self._changed.append(self._append(_KINDS[kind], subject))
        return self._changed[-1]

    def _append(self, kind: str, subject: dict[str, Value]) -> Block:
        if kind not in self._headings:
            self._headings[kind] = self._heading_for(kind)
        if self.blocks and not self.blocks[-1].text.endswith("\n\n"):
            self.blocks.append(Block("\n"))
        pairs = "".join(f"{key} = {_written(value)}\n" for key, value in subject.items())
        block = Block(f"[[{self._headings[kind]}]]\n{pairs}")
        self.blocks.append(block)
        return block

    def _heading_for(self, kind: str) -> str:
        """The spelling whose rules are applied last. TOML has no `[[site]]` after `[site]`, so that takes another."""
        used = [key for key in tomllib.loads(self._original) if _kind_named(key) == kind]
        if used and any(block.heading == used[-1] for block in reversed(self.blocks)):
            return used[-1]
        return next(name for name in (kind, f"{kind}s", kind.title(), kind.upper()) if name not in used)


class Subject:
    """What is set goes into the rule that has the last word. What is taken back leaves all the thing's own rules."""

    def __init__(self, own: list[Block], has_last_word: bool, append: Callable[[], Block]) -> None:
        self.own, self._has_last_word, self._append = own, has_last_word, append

    def set(self, key: str, value: Value) -> None:
        last = self._last()
        for block in self.own[:-1]:
            block.unset(key)
        last.set(key, value)

    def add(self, key: str, item: str) -> None:
        self._last().add(key, item)

    def discard(self, key: str, is_meant: Callable[[str], bool]) -> None:
        for block in self.own:
            block.discard(key, is_meant)

    def unset(self, *keys: str) -> None:
        for block in self.own:
            for key in keys:
                block.unset(key)

    def keep_last_only(self) -> None:
        """For rules that replace one another whole."""
        self._last()
        for block in self.own[:-1]:
            block.delete()
        del self.own[:-1]

    def delete(self) -> None:
        for block in self.own:
            block.delete()

    def _last(self) -> Block:
        if not self._has_last_word:
            self.own.append(self._append())
            self._has_last_word = True
        return self.own[-1]


def _written(value: Value) -> str:
    """A list has a line for each item."""
    if isinstance(value, list):
        return "[\n" + "".join(f"    {toml_value(item)},\n" for item in value) + "]"
    return toml_value(value)


@_remembered
def _rule_in(body: str, kind: str) -> object:
    """None unless the text is one rule of that kind, with its heading."""
    if not body.lstrip().startswith("[") or "=" not in body:
        return None
    document = tomllib.loads(body)
    if _kind_named(next(iter(document))) != kind:
        return None
    rules = getattr(parse_curation(document, Path()), f"{kind}s")
    return rules[0] if len(rules) == 1 else None


def _parts(text: str) -> Iterator[str]:
    """A line that begins with `[` inside a string or a list is no heading: what comes before it does not parse."""
    part = ""
    for piece in _BEFORE_HEADING.split(text):
        part += piece
        if part and _is_toml(part):
            yield part
            part = ""


def _comments(text: str) -> Iterator[str]:
    """A `#` begins a comment if the text means the same without the rest of that line."""
    end = 0
    for found in re.finditer(r"(?=(#.*))", text):
        without = text[: found.start()] + text[found.end(1) :]
        if found.start() >= end and _is_toml(without) and tomllib.loads(without) == tomllib.loads(text):
            end = found.end(1)
            yield found[1]


@_remembered
def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _kind_named(heading: str) -> str:
    return heading.lower().removesuffix("s")


def _plain(key: str) -> str:
    key = re.sub(r"[-_\s]", "", key.lower())
    return _SPELLINGS.get(key, key)


def _as_typed(key: str, table: Table) -> str:
    return next((typed for typed in table if _plain(typed) == _plain(key)), key)
