"""Which `-a` arguments a subclass of the spider may take."""

import pytest
from scrapy import Spider
from scrapy.settings import Settings

from webdir.crawl.arguments import check_arguments
from webdir.errors import WebdirError


class Subclass(Spider):
    name = "subclass"
    settings = Settings()
    language = "en"

    def __init__(self, site=None, **kwargs):
        super().__init__(**kwargs)


def test_only_the_name_that_the_subclass_does_not_declare_is_refused():
    with pytest.raises(WebdirError, match="'title' is a setting"):
        check_arguments(Subclass(), ["language", "site", "_job", "title"])
