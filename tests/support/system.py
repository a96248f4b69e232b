"""What a test needs of the machine. With WEBDIR_TESTS_NEED_ALL=1, as in CI, its absence fails and does not skip."""

import importlib.util
import os
import shutil

import pytest


def missing(reason):
    if os.environ.get("WEBDIR_TESTS_NEED_ALL") == "1":
        pytest.fail(f"{reason}, and WEBDIR_TESTS_NEED_ALL=1 allows no skip", pytrace=False)
    pytest.skip(reason, allow_module_level=True)


def find_program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(f"{names[0]} is not installed")


def need_module(name):
    if not importlib.util.find_spec(name):
        missing(f"the Python package {name} is not installed")
