import doctest
import importlib
import tomllib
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


# Not by --doctest-modules, which would import spiders/ and pipelines/ a second time under those names.
@pytest.mark.parametrize("name", [name for name, path in MODULES.items() if b">>> " in path.read_bytes()])
def test_examples_in_docstrings(name):
    failed, attempted = doctest.testmod(importlib.import_module(name.removesuffix(".__init__")))
    assert attempted and not failed
