"""Tags each link of a Page with its folder relation, and with whether it joins a super-sub pair."""

from typing import Any

from webdir import urls
from webdir.analysis.super_sub import folder_relation, is_super_sub
from webdir.page import FOLLOWED, Page, Relation


class SuperSubPipeline:
    """The tags are provisional: a redirect can move a link's target, so the build settles them again."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            _tag_links(item)
        return item


def _tag_links(page: Page) -> None:
    leads_folder, here = urls.is_index(page.url) or None, urls.page_key(page.url)
    tags: dict[str, tuple[Relation, bool | None]] = {}
    for link in page.links:
        if (target := link.url.partition("#")[0]) not in tags:
            relation = folder_relation(page.url, target)
            tags[target] = relation, urls.page_key(target) != here and is_super_sub(relation, leads_folder)
        link.relation, is_pair = tags[target]
        link.super_sub = link.kind in FOLLOWED and is_pair
