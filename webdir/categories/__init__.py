"""Telling from a URL what kind of page it leads to, after Svátek and Berka.

The names here are the public interface. The modules beneath are not.
"""

from webdir.categories.dimensions import DIMENSIONS
from webdir.categories.rule import Rule
from webdir.categories.rulebase import Categories, RuleBase

__all__ = ["DIMENSIONS", "Categories", "Rule", "RuleBase"]
