"""How a rule names pages: by any of a page's URLs, or by a pattern in which `*` stands for anything."""

import fnmatch
import re
from dataclasses import dataclass
from urllib.parse import unquote

from webdir import urls

_SCHEME = re.compile(r"^(?:https?:)?//", re.IGNORECASE)
_OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d|\*)", re.IGNORECASE)
_TEXT_FRAGMENT = ":~:text="


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str
    prefix: str
    """What every page key that it matches begins with."""
    regex: re.Pattern[str]

    def __str__(self) -> str:
        return self.text

    def matches(self, key: str) -> bool:
        """A page key's path has no final slash, but a pattern may: `news/*` takes in `news/` and `news/?page=2`."""
        path, mark, query = key.partition("?")
        return bool(self.regex.match(key) or self.regex.match(f"{path}/{mark}{query}"))


def address(text: str) -> str | Pattern | None:
    """A resolved URL or a pattern. None for text that is neither."""
    host, slash, path = _SCHEME.sub("", text).partition("/")
    if host and "*" not in text:
        return typed_url(text)
    if _OTHER_SCHEME.match(host) or len(text) > urls.MAX_URL_LENGTH:
        return None
    if "*" not in host:
        # Without a host, the path may follow any host or any site's folder.
        root = typed_url(host) if host else None
        host = urls.location(root).rstrip("/") if root else host or "*"
    parts = [unquote(part, errors="backslashreplace") for part in (host.removeprefix("www.") + slash + path).split("*")]
    glob = "*".join(re.sub(r"[*?[]", r"[\g<0>]", part) for part in parts)
    return Pattern(text, parts[0].partition("?")[0].rstrip("/"), re.compile(fnmatch.translate(glob)))


def section_part(url: str) -> str:
    """What a section's key has after its page's. Empty for a whole page.

    >>> section_part("http://example.org/a#:~:text=Fees,-and%20more"), section_part("http://example.org/#/route")
    ('#:~:text=Fees', '')
    """
    fragment = url.removeprefix(urls.without_fragment(url))[1:]
    if fragment.startswith(_TEXT_FRAGMENT):
        fragment = fragment.partition(",-")[0]  # the words after a heading change more often than it does
    return f"#{unquote(fragment)}" if fragment else ""


def typed_url(text: str) -> str | None:
    """A URL with or without its scheme."""
    rest = _SCHEME.sub("", text)
    if _OTHER_SCHEME.match(rest):
        return None
    url = text if rest != text and not text.startswith("//") else f"http://{rest}"
    return urls.resolve(url, url)
