"""Super-sub pairs: the links that lead from a page to one that details it (section III-A of the directory paper)."""

from webdir import urls
from webdir.page import Relation


def folder_relation(source_url: str, target_url: str) -> Relation:
    """Where the target's folder lies, seen from the source's.

    >>> folder_relation("http://example.org/a/", "http://example.org/a/b/c.html")
    'descendant'
    """
    source, target = urls.folder(source_url), urls.folder(target_url)
    if source == target:
        return "same"
    return "descendant" if target.startswith(source) else "ancestor" if source.startswith(target) else "other"


def is_super_sub(relation: Relation, leads_folder: bool | None) -> bool | None:
    """Whether a link within a site joins a pair. Within a folder, only the links of its leading page do.

    That is its index page or, where it has none, the page that links to the most others there. So during a crawl
    `leads_folder` may be unknown, and then the answer is too.
    """
    return leads_folder if relation == "same" else relation == "descendant"
