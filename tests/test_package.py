import doctest
import importlib
import tomllib
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
MODULES = {
    ".".join((package, *path.relative_to(ROOT / folder).with_suffix("").parts)): path
    for package, folder in SETUPTOOLS["package-dir"].items()
    for path in sorted((ROOT / folder).rglob("*.py"))
}


def test_every_package_goes_into_the_wheel():
    assert [path for path in MODULES.values() if not path.with_name("__init__.py").exists()] == []


def test_each_module_has_a_name_of_its_own():
    """A command's module is named after the command."""
    names = Counter(path.stem for name, path in MODULES.items() if ".cli." not in name and path.stem != "__init__")
    assert [name for name, count in names.items() if count > 1] == []


# Not by --doctest-modules, which would import spiders/ and pipelines/ a second time under those names.
@pytest.mark.parametrize("name", [name for name, path in MODULES.items() if b">>> " in path.read_bytes()])
def test_examples_in_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(name.removesuffix(".__init__")))
    assert attempted and not failed
