import re
from dataclasses import fields
from pathlib import Path

import pytest
from scrapy.settings import Settings

from webdir.errors import WebdirError
from webdir.options import Options


def test_the_defaults_are_the_papers():
    options = Options.from_settings(Settings())
    assert (options.anchor_alpha, options.anchor_beta, options.anchor_min_pairs) == (0.5, 0.6, 2)
    assert (options.method, options.anchor_linkage) == ("purpose", "complete")


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("max_pages", "200", 200),
        ("max_pages", None, 1000),
        ("anchor_alpha", "0.7", 0.7),
        ("vocabulary", "False", False),
        ("vocabulary", 0, False),
        ("stop_words", "go on, 続き,", ("go on", "続き")),
        ("stop_words", ["well, then"], ("well, then",)),
        ("rules", Path("a.toml"), (Path("a.toml"),)),
        ("output", "~/public", Path.home() / "public"),
        ("curation", "", None),
    ],
)
def test_values_from_a_command_line_or_a_settings_module(name, given, value):
    assert getattr(Options.from_settings(Settings({f"WEBDIR_{name.upper()}": given})), name) == value


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("WEBDIR_MAX_PAGES", "many"),
        ("WEBDIR_MAX_PAGES", "0"),
        ("WEBDIR_METHOD", "ancor"),
        ("WEBDIR_ANCHOR_ALPHA", "0,5"),
        ("WEBDIR_ANCHOR_ALPHA", "nan"),
        ("WEBDIR_ANCHOR_BETA", "60"),
        ("WEBDIR_ANCHOR_LINKAGE", "average"),
        ("WEBDIR_VOCABULARY", "maybe"),
        ("WEBDIR_STOP_WORDS", 3),
        ("WEBDIR_OUTPUT", ""),
        ("WEBDIR_OUTPUT", "~no-such-user/site"),
    ],
)
def test_a_wrong_value_is_named(name, given):
    with pytest.raises(WebdirError, match=f"^{name} must be .*, not "):
        Options.from_settings({name: given})


def test_a_misspelt_setting_is_refused():
    with pytest.raises(WebdirError, match=r"WEBDIR_MAXPAGES.*did you mean 'WEBDIR_MAX_PAGES'"):
        Options.from_settings({"WEBDIR_MAXPAGES": 3, "OTHER": 1})


def test_every_setting_is_documented():
    page = (Path(__file__).parents[1] / "docs/settings.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `(WEBDIR_\w+)`", page, re.MULTILINE))
    assert documented == {f"WEBDIR_{field.name.upper()}" for field in fields(Options)}
