"""Links in one HTML list are often things of one kind, so a link without a type may borrow that of the others."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from webdir.categories.dimensions import main_category
from webdir.page import Link
from webdir.urls import without_fragment

MIN_LENDERS = 2
MIN_SHARE_OF_DECIDED = 0.75
MIN_SHARE_OF_LIST = 1 / 3


def borrowed_types(links: Sequence[Link], types: Sequence[str | None]) -> dict[int, str]:
    """The bibliographic type that undecided links borrow, by position. `types` are the links' own.

    Only lists in the body lend, since a menu is a list of unlike things. Only the type is lent:
    that two papers are PDFs at universities says nothing of the third's format or host.
    """
    lists: defaultdict[int, list[int]] = defaultdict(list)
    for position, link in enumerate(links):
        if link.html_list is not None and link.region == "body" and link.kind != "section":
            lists[link.html_list].append(position)
    borrowed: dict[int, str] = {}
    for positions in lists.values():
        undecided = [position for position in positions if types[position] is None]
        if not undecided:
            continue
        # A page has one vote, however many links lead to it or its sections.
        type_by_url = {without_fragment(links[position].url): types[position] for position in positions}
        shared = _shared_type(type_by_url)
        if shared:
            borrowed.update(dict.fromkeys(undecided, shared))
    return borrowed


def _shared_type(type_by_url: dict[str, str | None]) -> str | None:
    votes = Counter(main_category(category) for category in type_by_url.values() if category)
    needed = max(MIN_LENDERS, MIN_SHARE_OF_DECIDED * votes.total(), MIN_SHARE_OF_LIST * len(type_by_url))
    for category, count in votes.items():
        if count >= needed:
            return category
    return None
