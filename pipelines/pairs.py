"""Tags each link of a Page with its folder relation, and with whether it joins a super-sub pair."""

from typing import Any

from webdir import urls
from webdir.page import FOLLOWED, Page
from webdir.pairs import folder_relation, is_super_sub


class SuperSubPipeline:
    """The tags are provisional: a redirect can move a link's target, so the build settles them again."""

    def process_item(self, item: Any) -> Any:
        if isinstance(item, Page):
            leads_folder = urls.is_index(item.url) or None
            here = urls.page_key(item.url)
            for link in item.links:
                target = urls.without_fragment(link.url)
                link.relation = folder_relation(item.url, target)
                is_other_page = link.kind in FOLLOWED and urls.page_key(target) != here
                link.super_sub = is_other_page and is_super_sub(link.relation, leads_folder)
        return item
