"""The manual keeps up with the product."""

import re
from pathlib import Path

import click
import pytest

from webdir.cli import main
from webdir.directory.purpose.vocabulary import Vocabulary

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
MANUAL = "\n".join(PAGES.values())


def commands(group=main, path="webdir"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


def test_every_command_and_option_is_documented():
    options = {max(one.opts, key=len) for _, command in commands() for one in command.params if one.opts[0][0] == "-"}
    assert [name for name in (*dict(commands()), *sorted(options)) if not re.search(rf"{name}(?![\w-])", MANUAL)] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[path]):
        target = (path.parent / name).resolve() if name else path
        assert target.exists(), name
        headings = re.findall(r"^#+ (.+)", PAGES.get(target.resolve(), ""), re.MULTILINE)
        assert fragment in ["", *(re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings)]


def test_the_readme_lists_every_page():
    assert [
        path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in PAGES[ROOT / "README.md"]
    ] == []


def test_the_example_vocabulary_loads(tmp_path):
    [example] = re.findall(r"```toml\n(.*?)```", PAGES[ROOT / "docs/vocabulary.md"], re.DOTALL)
    (path := tmp_path / "example.toml").write_text(example, encoding="utf-8")
    purposes = Vocabulary(extra_files=[path]).purposes({})
    assert purposes["childcare"].parent == "venue"
    assert "sitemap" not in purposes


def test_the_top_of_the_package_has_at_most_eight_modules():
    modules = [path.name for path in ROOT.glob("webdir/*.py") if path.name != "__init__.py"]
    assert len(modules) <= 8, modules
