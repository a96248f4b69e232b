"""The CSS or XPath with which a site list names the parts of a page to ignore."""

from functools import cache

from lxml import etree
from parsel import css2xpath


@cache
def compile_selector(selector: str) -> etree.XPath:
    """XPath begins with `/`, `./` or `(`; anything else is CSS."""
    return etree.XPath(selector if selector.startswith(("/", "./", "(")) else css2xpath(selector))
