"""For `scrapyd-deploy`, which would otherwise write a setup.py that leaves out the templates. See pyproject.toml."""

from setuptools import setup

setup()
