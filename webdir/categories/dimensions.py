"""The dimensions and their categories."""

from typing import Final

DIMENSIONS: Final = ("bibliographic", "sphere", "technological")
"""In the order of the waterfall."""

DECISION_ORDER: Final = ("sphere", "technological", "bibliographic")
"""A rule may build on the answer in a dimension that comes before its own."""

# fmt: off
CATEGORIES: Final = {
    "bibliographic": (
        "article", "paper", "bibliography", "reference", "documentation", "message", "listing", "product", "catalog",
        "service", "software", "dataset", "image", "audio", "video", "course", "event", "job", "legal",
        "advertisement", "contact", "personal-info", "people-list", "organisation-info", "project-info",
    ),
    "sphere": ("commercial", "academic", "governmental", "non-profit", "private"),
    "technological": (
        "plain-text", "form", "index", "entry-page", "menu-page", "script", "document", "media", "archive", "data",
    ),
}
# fmt: on


def main_category(category: str) -> str:
    """`article` for `article/news`."""
    return category.partition("/")[0]
