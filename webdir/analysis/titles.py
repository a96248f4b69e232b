"""What to call a site and each of its pages, without the boilerplate that the site puts on all of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote, urlsplit

from webdir.analysis.graph import Node, SiteGraph
from webdir.text.phrases import StopPhrases, bare, names_a_language, shipped_phrases, without_greeting
from webdir.text.words import JAPANESE

MAX_TITLE_LENGTH = 120
MAX_NAME_LENGTH = 80
LONG_NAME_LENGTH = 40
MAX_NAME_WORDS = 12
FIRST_HEADINGS = 4
MIN_ADDRESS_LETTERS = 4

_SEPARATOR = re.compile(
    rf"""(?=[\s—|｜＞：:_]) (                               # a quick test first: what any of them begins with
    \s(?:[-–—―－~•·/»>]+|:)\s | \s[-－](?=[^\W\d]) | —\s   # dashes and the like, beside spaces
    | [|｜＞：] | :: | :\s
    | (?<=[{JAPANESE}]): | :(?=[{JAPANESE}])                # Japanese has no space after a colon
    | _(?![A-Za-z0-9]) | (?<![A-Za-z0-9])_                  # an underscore outside a word
    )""",
    re.VERBOSE,
)
_DASHES = " -–—"
_ORNAMENTS = " •·・■□●○◆◇▶►▼★☆←→«»‹›–—|¶"
_ICON = re.compile("[\ue000-\uf8ff]")  # a character of the site's own icon font
_PAGE_EXTENSION = re.compile(r"\.(?:s?html?|php|aspx?|jsp)$", re.IGNORECASE)
_EDITION = re.compile(r"\b([A-Z][A-Za-z]*[A-Z])[ -]?(\d{4})\b")
_DAYS_AFTER_YEAR = re.compile(r"(?<=\D\d{4})\s*[,(（].{0,12}?(?<!\d)\d\d?日?\s*[-–〜～]\s*\d\d?(?!\d).*")
"""As in "River Days 2030, June 14-16, Kyoto"."""

Words = tuple[str, ...]


class Titles:
    def __init__(self, graph: SiteGraph, stop: StopPhrases) -> None:
        self._graph, self._stop = graph, stop
        self._told: dict[str, str] = {}
        pages = [node.page for node in graph.nodes]
        self._front = [node.page for node in graph.nodes if node.depth <= 1]
        self._address = set(re.findall("[a-z]{3,}", graph.id.lower()))
        self._often = max(3, min(len(pages) // 4, 12))
        self._titles = Counter(page.title for page in pages)
        self._parts_of = {title: _parts(title) for title in self._titles}
        self._parts = Counter(part for page in pages for part in self._parts_of[page.title])
        self._headings = Counter(heading for page in pages for heading in set(page.headings[:FIRST_HEADINGS]))
        # The start page's title counts even where most pages lie in sub-sites with names of their own.
        named = [part for node in graph.starts for part in self._parts_of[node.page.title] if self._parts[part] > 1]
        self._boilerplate = {part for part, count in self._parts.items() if count >= self._often}.union(named)
        endings = Counter(parts[-1] for parts in self._parts_of.values() if len(parts) > 1)
        self._boilerplate.update(part for part, count in endings.items() if count > 1 and self._titles[part] == 0)
        self._names = [bare(part) for part, _ in self._parts.most_common(3) if part in self._boilerplate]
        # For sites that put no separator between their name and the page's.
        whole = [tuple(title.split()) for title, parts in self._parts_of.items() if len(parts) == 1]
        self._prefixes, self._suffixes = _openings(whole), _openings([words[::-1] for words in whole])

    def title(self, node: Node) -> str:
        """What is the page's own in its `<title>`. It may be nothing."""
        title, parts = node.page.title, self._parts_of[node.page.title]
        own = [part for part in parts if part not in self._boilerplate]
        # After the page's own name may come the site's in another spelling.
        own[1:] = [part for part in own[1:] if not any(len(name) > 5 and name in bare(part) for name in self._names)]
        if not own:
            # "News | Site" on the index, where "A post | News | Site" has made "News" common too.
            rarest = min(parts, key=self._parts.__getitem__, default="")
            return self._telling(rarest) if len(parts) > 1 and self._titles[title] < self._often else ""
        if len(parts) > 1:
            return self._telling(_stretch(title, own[0], own[-1]))
        words = tuple(title.split())
        start, end = _longest(words, self._prefixes), _longest(words[::-1], self._suffixes)
        return self._telling(" ".join(words[start : len(words) - end]))

    def heading(self, node: Node) -> str:
        """The page's first heading that is neither on many other pages nor the site's name."""
        headings = node.page.headings[:FIRST_HEADINGS]
        own = (text for text in headings if self._headings[text] < self._often and bare(text) not in self._names[:1])
        return next(filter(None, map(self._telling, own)), "")

    def anchors(self, node: Node) -> list[str]:
        """The texts with which its site links to it, the most usual first."""
        ranked = sorted(node.anchors.items(), key=lambda anchor: (-anchor[1], anchor[0]))
        telling = (text for text, _ in ranked if self._telling(text) and "://" not in text)
        return [text for text in telling if not names_a_language(text)]

    def shown(self, node: Node) -> str:
        """The title to publish."""
        return self._shown[node]

    @cached_property
    def _shown(self) -> dict[Node, str]:
        shown = dict.fromkeys(self._graph.starts[:1], self.shown_site_name)
        by_title: dict[str, list[Node]] = defaultdict(list)
        for node in self._graph.nodes:
            if node not in shown:
                name = next(filter(None, self._names_for(node)))
                shown[node] = shortened(_ICON.sub("", name).strip() or name, MAX_TITLE_LENGTH)
                by_title[shown[node].casefold()].append(node)
        taken = set(by_title)
        for namesakes in by_title.values():
            if len(namesakes) > 1:
                shown |= self._told_apart(namesakes, shown[namesakes[0]], taken)
        return shown

    def _told_apart(self, nodes: list[Node], shared: str, taken: set[str]) -> dict[Node, str]:
        """New titles for pages that have the same: from their headings, their links or their addresses."""
        confirmed = self._confirmed(nodes, shared)
        renamed = {}
        sources: list[Callable[[Node], str]] = [self._menu_label, self.heading, self._usual_anchor, self.title]
        for source in sources:
            names = {node: shortened(source(node), MAX_TITLE_LENGTH) for node in nodes}
            counts = Counter(name.casefold() for name in names.values())
            for node, name in names.items():
                if node in renamed or not name or counts[name.casefold()] > 1 or name.casefold() in taken:
                    continue
                # A title that is right gives way only to a fuller one.
                if node not in confirmed or bare(shared) in bare(name):
                    renamed[node] = name
                    taken.add(name.casefold())

        rest = [node for node in nodes if node not in renamed]
        keeper = _nearest([node for node in rest if node in confirmed] or rest)
        addresses = _distinguishing_parts([node.url for node in nodes], shared)
        for node, address in zip(nodes, addresses, strict=True):
            if node in renamed or (node is keeper and (node in confirmed or not confirmed)):
                continue
            words = " ".join(re.split("[-_]", address))
            is_copied = bool(confirmed) and node not in confirmed and shared not in node.page.text
            says_nothing = shared.startswith(("[", "(")) or shared == self.site_name()
            if (is_copied or says_nothing) and sum(map(str.isalpha, address)) >= MIN_ADDRESS_LETTERS:
                renamed[node] = words[0].upper() + words[1:]
            elif address and bare(address) != bare(shared):
                renamed[node] = f"{shared} ({address})"
        return renamed

    def _confirmed(self, nodes: list[Node], title: str) -> set[Node]:
        """The pages whose heading, file name or link says what the title says."""
        wanted = bare(title)
        by_itself = {node for node in nodes if bare(self.heading(node)) == wanted or _is_file_named(node.url, wanted)}
        by_link = {node for node in nodes if bare(self._usual_anchor(node)) == wanted}
        if by_itself:  # a link may have been copied too, and then its page does not have the words
            by_link = {node for node in by_link if wanted in bare(f"{node.page.title} {node.page.text}")}
        return by_itself | by_link

    def _menu_label(self, node: Node) -> str:
        return self._usual_anchor(node) if any(edge.link.region == "menu" for edge in node.inbound) else ""

    def _usual_anchor(self, node: Node) -> str:
        """A link in running text may be any words, such as "last year", so it must begin as a name does."""
        return next((text for text in self._link_names(node) if text[0].isalnum() and not text[0].islower()), "")

    def _link_names(self, node: Node) -> list[str]:
        """Its `anchors`, but a link to a part of the page names that part, and so comes last."""
        for_whole = {edge.link.text for edge in node.inbound if "#" not in edge.link.url}
        return sorted(self.anchors(node), key=lambda text: text not in for_whole)

    def _names_for(self, node: Node) -> Iterator[str]:
        if self._titles[node.page.title] <= 2:
            yield self.title(node)
        # Without a title of its own, a page's first heading may be just that of its first paragraph.
        if any(edge.link.region == "menu" or edge.pages >= self._often for edge in node.inbound):
            yield from self._link_names(node)[:1]
        yield self.heading(node)
        yield from self._link_names(node)[:1]
        yield self.title(node) or node.page.title
        yield unquote(node.url.rstrip("/").rpartition("/")[2])

    def site_name(self) -> str:
        """What the site calls itself in its titles. A name from the site list must not change how pages are filed."""
        return self._own_name or self._graph.id

    @cached_property
    def shown_site_name(self) -> str:
        """The name to publish, which must also make sense beside those of other sites."""
        if self._graph.crawl.site.name or not self._own_name or not self._graph.starts:
            return self._graph.crawl.site.name or self.site_name()
        name = _DAYS_AFTER_YEAR.sub("", self._without_page_name(self._own_name))
        return shortened(self._with_owner(name), MAX_NAME_LENGTH)

    def _without_page_name(self, name: str) -> str:
        """A template may put one page's name into every title: "Schedule ABC 2030", or "ABC-Home"."""
        rest, _, last = name.rpartition("-")
        if rest and bare(last) in self._stop.home:
            return rest
        first, _, rest = name.partition(" ")
        if " " not in rest or first.isupper() or bare(first) in bare(self._graph.id):
            return name
        # The word is the name of one of its pages, and the site's own text has the name without it.
        labels = {bare(edge.link.text) for edge in self._graph.edges if edge.link.region == "menu"}
        labels.update(bare(text) for edge in self._graph.edges for text in edge.link.menu)
        text = "\n".join("\n".join([*page.headings, page.text]) for page in self._front)
        return rest if bare(first) in labels and text.count(rest) > 2 * text.count(name) else name

    def _with_owner(self, name: str) -> str:
        """With the other part of the start page's title, if many sites could have the name: "School of Music"."""
        title = self._graph.starts[0].page.title
        parts = self._parts_of[title]
        others = [part for part in parts if part != name and self._telling(part)]
        if name not in parts or len(others) != 1:
            return name
        if bare(name.split()[0]) in shipped_phrases("units"):
            return f"{name}, {others[0]}"
        # The separator may be a part of the name, as in "ABC::Asia": then the two parts always stand together.
        is_inseparable = self._parts[others[0]] >= max(2, 0.9 * self._parts[name])
        if " " not in name and name.isascii() and is_inseparable and len(title) <= LONG_NAME_LENGTH:
            return title
        return name

    @cached_property
    def _own_name(self) -> str:
        name = self._full_name()
        return (len(name) > LONG_NAME_LENGTH and self._edition(name)) or shortened(name, MAX_NAME_LENGTH)

    def _edition(self, name: str) -> str:
        """What its own pages call the site in short, such as "ABC 2030": a word of its address and its name's year."""
        found = (match for page in self._front for match in _EDITION.finditer(f"{page.title}\n{page.text}"))
        counts = Counter(match[0] for match in found if match[1].lower() in self._address and match[2] in name)
        return next((short for short, _ in counts.most_common(1)), "")

    def _full_name(self) -> str:
        """What the site repeats in its titles, best if on its start page too; or else what it heads its pages with."""
        starts = self._graph.starts[:1]
        on_start = [part for node in starts for part in self._parts_of[node.page.title]]
        # Of "University | Department" on every page, the site's own name is in its links home or its address.
        home = {text for node in starts for text in node.anchors}
        on_start.sort(
            key=lambda part: (-self._parts[part], part not in home, self._address.isdisjoint(part.lower().split()))
        )
        # A blog or an archive deep in the site may have most of its pages, and a name of its own.
        in_front = Counter(part for page in self._front for part in self._parts_of[page.title])
        most = len(self._graph.nodes) / 2
        affixes = [" ".join(words) for words in (*self._prefixes, *(words[::-1] for words in self._suffixes))]
        candidates = [
            *(part for part in on_start if part in self._boilerplate),
            *(part for part, count in self._parts.most_common(2) if count > max(most, 2) and in_front[part] > 1),
            *sorted(affixes, key=lambda affix: (-len(affix), affix))[:1],
            *on_start,
            *(heading for heading, count in self._headings.most_common(1) if count > most),
            *(text for node in starts for text in (*self.anchors(node), *node.page.headings[:1])),
        ]
        name = without_greeting(next(filter(None, map(self._telling, candidates)), ""))
        rest, _, last = name.rpartition(" ")
        # "Home" may end an English name, but "ホーム" after a space only says which page this is.
        return rest if rest and not last.isascii() and bare(last) in self._stop.home else name

    def _telling(self, text: str) -> str:
        if text not in self._told:
            self._told[text] = "" if self._stop.drops(text) else without_anchor_mark(text).strip(_ORNAMENTS).strip()
        return self._told[text]


def shortened(text: str, limit: int) -> str:
    """Cut at a word's end, where one is near."""
    if len(text) <= limit:
        return text
    space = text.rfind(" ", limit * 3 // 4, limit)
    return text[: space if space > 0 else limit - 1].rstrip(" ,;:、") + "…"


def without_anchor_mark(heading: str) -> str:
    """Site generators end a heading with a link to itself.

    >>> without_anchor_mark("Usage#"), without_anchor_mark("Usage ¶"), without_anchor_mark("Using C#")
    ('Usage', 'Usage', 'Using C#')
    """
    return heading if heading.endswith(("C#", "F#")) else heading.rstrip("#¶").rstrip()


def _nearest(nodes: list[Node]) -> Node | None:
    """The one page that is fewer clicks from the start page than all the others, if there is one."""
    least = min((node.depth for node in nodes), default=0)
    nearest = [node for node in nodes if node.depth == least]
    return nearest[0] if len(nearest) == 1 else None


def _is_file_named(url: str, bare_title: str) -> bool:
    file_name = bare(_path_parts(url)[-1])
    return len(file_name) >= MIN_ADDRESS_LETTERS and (file_name in bare_title or bare_title in file_name)


def _path_parts(url: str) -> list[str]:
    """The host, the folders, the file without its extension, and the query."""
    address = urlsplit(url)
    path = _PAGE_EXTENSION.sub("", unquote(address.path)).removesuffix("/index")
    return [address.netloc, *filter(None, [*path.split("/"), unquote(address.query)])]


def _distinguishing_parts(addresses: list[str], title: str) -> list[str]:
    """Of each URL, the shortest folder or file name that no other has, or else all in which they differ.

    >>> _distinguishing_parts(["http://a.test/talks/2029/list.html", "http://a.test/talks/2030/list.html"], "Talks")
    ['2029', '2030']
    """
    paths = [_path_parts(url) for url in addresses]
    holders = Counter(part for path in paths for part in set(path))
    found = []
    for path in paths:
        differing = [part for part in path if holders[part] < len(paths)]
        own = [part for part in differing if holders[part] == 1 and bare(part) != bare(title)]
        # A day or a month by itself says too little.
        part = min(own, key=lambda part: (len(part) <= 2 and part.isdigit(), len(part))) if own else "/".join(differing)
        found.append(shortened(part, MAX_NAME_LENGTH))
    return found


def _parts(title: str) -> list[str]:
    return list(dict.fromkeys(part for piece in _SEPARATOR.split(title)[::2] if (part := piece.strip(_DASHES))))


def _stretch(title: str, first: str, last: str) -> str:
    """The title from one of its parts to another, with the separators between them."""
    if first == last:
        return first
    pieces = _SEPARATOR.split(title)
    parts = [piece.strip(_DASHES) for piece in pieces]
    return "".join(pieces[parts.index(first) : parts.index(last) + 1]).strip(_DASHES)


def _openings(titles: list[Words]) -> set[Words]:
    """The runs of words with which most of these titles begin."""
    counts = Counter(words[:length] for words in titles for length in range(1, min(len(words), MAX_NAME_WORDS)))
    return {words for words, count in counts.items() if count >= max(3, len(titles) * 0.6)}


def _longest(words: Words, openings: Iterable[Words]) -> int:
    return max((len(opening) for opening in openings if words[: len(opening)] == opening != words), default=0)
