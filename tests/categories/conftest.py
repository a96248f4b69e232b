import json

import pytest
from click.testing import CliRunner

from webdir.categories import RuleBase
from webdir.cli import main


@pytest.fixture(scope="session")
def rulebase():
    return RuleBase.load()


@pytest.fixture
def write(tmp_path, monkeypatch):
    """`write(name, content)` makes a file in the working folder, which is empty at first."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def webdir(write):
    def run(*arguments, stdin=None):
        return CliRunner().invoke(main, arguments, input=stdin, catch_exceptions=False)

    return run


@pytest.fixture
def records(webdir):
    """What a command prints as JSON Lines."""

    def run(*arguments, stdin=None):
        result = webdir(*arguments, "--format", "jsonl", stdin=stdin)
        assert result.exit_code == 0, result.output
        return [json.loads(line) for line in result.stdout.splitlines()]

    return run
