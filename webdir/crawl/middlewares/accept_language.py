"""Asking each site for its own language. Scrapy asks all for English, of which many have only a stub."""

import tomllib
from importlib.resources import files

from scrapy import Request

from webdir.crawl.requests import SITE

_BY_COUNTRY: dict[str, str] = tomllib.loads(files(__package__).joinpath("countries.toml").read_text(encoding="utf-8"))


class LanguageMiddleware:
    """The site's `language` comes first, then a header in the user's settings, then the country of the site's host."""

    def process_request(self, request: Request) -> None:
        if not (site := request.meta.get(SITE)):
            return
        if site["language"] or "Accept-Language" not in request.headers:
            language = site["language"] or language_of_host(site["scope"][0].partition("/")[0])
            if language:
                request.headers["Accept-Language"] = accept_language(language)


def language_of_host(host: str) -> str | None:
    return _BY_COUNTRY.get(host.partition(":")[0].rpartition(".")[2])


def accept_language(tag: str) -> str:
    """Any other language will do for a page that lacks this one: some servers would otherwise answer 406.

    >>> accept_language("pt-BR")
    'pt-BR,pt;q=0.9,*;q=0.1'
    """
    language, _, region = tag.partition("-")
    return f"{tag},{language};q=0.9,*;q=0.1" if region else f"{tag},*;q=0.1"
