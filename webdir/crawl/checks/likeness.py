"""Whether two URLs got one and the same answer, though it may carry a time, a request's id or the URL asked for."""

import re
from dataclasses import replace
from urllib.parse import unquote, urlsplit

from webdir import urls
from webdir.crawl.checks.sign_on import names_way_back
from webdir.crawl.responses import Answer
from webdir.extract.document import MAX_TEXT_LENGTH
from webdir.page import Page

# An id of six or more characters with a digit among them, or numbers joined as in a time or an IP address.
_PASSING = re.compile(r"(?<![a-zA-Z-])(?=[a-zA-Z-]*+[0-9])[a-zA-Z0-9-]{6,}|[0-9]+(?:[.:/-][0-9]+)+")


def likeness(page: Page) -> int:
    """Equal for pages that show the same."""
    if len(page.text) >= MAX_TEXT_LENGTH:  # only its beginning is known
        return hash(page.content_hash)
    if not page.text:
        return hash((page.title, *(urls.location(link.url) for link in page.links)))
    return hash((page.title, _PASSING.sub("0", page.text), len(page.links)))


def answer_likeness(answer: Answer) -> int | None:
    """Also equal for redirects to one place. None for a failure, and for a redirect to another spelling of the URL."""
    fetch, page = answer
    if page:
        return likeness(page)
    if not fetch.location or urls.page_key(fetch.location) == urls.page_key(fetch.url):
        return None
    return redirect_likeness(fetch.location, fetch.url)


def redirect_likeness(target: str, url: str) -> int:
    return hash(urls.page_key(target.partition("?")[0] if names_way_back(target, url) else target))


def is_echo(template: Page, page: Page) -> bool:
    """Whether the page is the template with its own URL in place of the template's, as in "/x was not found"."""
    if page.title != template.title or not (page.title or page.headings[:1] == template.headings[:1]):
        return False
    for spell in (str, unquote):
        text = template.text
        for theirs, ours in zip(_url_parts(template.url), _url_parts(page.url), strict=True):
            text = text.replace(theirs, spell(ours)) if len(theirs) > 1 else text
        if text != template.text and likeness(replace(template, text=text)) == likeness(page):
            return True
    return False


def _url_parts(url: str) -> list[str]:
    """What an error page may quote of a URL, the longest first."""
    parts = urlsplit(url)
    target = f"{parts.path}?{parts.query}" if parts.query else parts.path
    name = parts.query.rpartition("=")[2] or parts.path.rstrip("/").rpartition("/")[2]
    return [url, target, target.lstrip("/"), name]
