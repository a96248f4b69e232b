"""What to call a site and each of its pages, without the boilerplate that the site puts on all of them."""

import re
from collections import Counter
from urllib.parse import unquote

from webdir.directory.graph import Node, SiteGraph
from webdir.text.phrases import StopPhrases, bare, shipped_phrases

MAX_TITLE_LENGTH = 120
MAX_NAME_LENGTH = 60

_SEPARATOR = re.compile(
    r"\s+(?:[-–—―－~•·/»>]+|::?)\s+|\s*(?:[|｜]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|::|＞|：：)\s*|:\s+|：|\s+[-－](?=[^\W\d])"
)


class Titles:
    def __init__(self, graph: SiteGraph, stop: StopPhrases) -> None:
        self._graph, self._stop = graph, stop
        pages = [node.page for node in graph.nodes]
        self._often = max(3, min(len(pages) // 4, 12))
        self._parts = Counter(part for page in pages for part in {bare(part) for part in _SEPARATOR.split(page.title)})
        self._headings = Counter(heading for page in pages for heading in set(map(bare, page.headings[:4])))
        self._names = [part for part, count in self._parts.most_common(3) if count >= self._often and len(part) >= 6]
        titles = {page.title for page in pages}
        self._prefixes = self._affixes({tuple(title.split()) for title in titles})
        self._suffixes = self._affixes({tuple(title.split()[::-1]) for title in titles})

    def _affixes(self, titles: set[tuple[str, ...]]) -> set[tuple[str, ...]]:
        """The words that open most titles, for sites that put no separator after their name."""
        counts = Counter(title[:length] for title in titles for length in range(1, min(len(title), 12)))
        return {words for words, count in counts.items() if count >= max(3, len(titles) * 0.6)}

    def title(self, node: Node) -> str:
        """What is the page's own in its `<title>`. It may be nothing."""
        title = node.page.title
        parts = [part for part in _SEPARATOR.split(title) if bare(part)]
        own = [part for part in parts if self._parts[bare(part)] < self._often]
        # The site's name in another of its spellings, after the page's own.
        own = own[:1] + [part for part in own[1:] if not any(name in bare(part) for name in self._names)]
        if not own:
            # "News | Site" on the index, where "A post | News | Site" makes "News" common too.
            rarest = min(parts, key=lambda part: self._parts[bare(part)], default="")
            is_shared = self._parts[bare(rarest)] * 2 > len(self._graph.nodes)
            return "" if is_shared or len(parts) == 1 else self._telling(rarest)
        if len(own) < len(parts):
            start, end = title.find(own[0]), title.rfind(own[-1]) + len(own[-1])
            return self._telling(title[start:end])
        words = title.split()
        start = max((n for n in range(1, min(len(words), 12)) if tuple(words[:n]) in self._prefixes), default=0)
        end = max((n for n in range(1, min(len(words), 12)) if tuple(words[::-1][:n]) in self._suffixes), default=0)
        return self._telling(" ".join(words[start : len(words) - end]))

    def heading(self, node: Node) -> str:
        """The page's first heading that is not on many other pages too."""
        own = (text for text in node.page.headings[:4] if self._headings[bare(text)] < self._often)
        return next(
            (
                self._telling(text)
                for text in own
                if self._telling(text) and self._parts[bare(text)] * 2 <= len(self._graph.nodes) + 1
            ),
            "",
        )

    def anchors(self, node: Node) -> list[str]:
        """The texts with which its site links to it, the most usual first."""
        ranked = sorted(node.anchors.items(), key=lambda anchor: (-anchor[1], anchor[0]))
        return [text for text, _ in ranked if self._telling(text) and bare(text) not in shipped_phrases("languages")]

    def shown(self, node: Node) -> str:
        """The title to publish."""
        if node in self._graph.starts:
            return self.site_name() if len(self._graph.starts) == 1 else node.page.title or self.site_name()
        title = self.title(node) or self.heading(node) or next(iter(self.anchors(node)), "") or node.page.title
        return shortened(title or unquote(node.url.rstrip("/").rpartition("/")[2]), MAX_TITLE_LENGTH)

    def site_name(self) -> str:
        """The configured name, or else the part of the start page's title that the other titles repeat most."""
        title = self._graph.starts[0].page.title if self._graph.starts else ""
        parts = [part.strip() for part in _SEPARATOR.split(title) if self._telling(part)]
        repeated = max(parts, key=lambda part: self._parts[bare(part)], default="")
        return self._graph.crawl.site.name or shortened(repeated, MAX_NAME_LENGTH) or self._graph.id

    def _telling(self, text: str) -> str:
        return "" if self._stop.drops(text) else text.removesuffix("#").removesuffix("¶").strip()


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"
