"""The packages to install. All else is in pyproject.toml.

`scrapyd-deploy` needs this file too, or it would write one that leaves out the templates.
"""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["webdir*"]), "webdir.pipelines", "webdir.spiders", "webdir.templates"])
