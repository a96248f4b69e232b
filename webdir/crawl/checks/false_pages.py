"""Answers that look like a page but are not the one asked for: error pages, holding pages and bot walls.

They give themselves away by being one answer for many URLs. What a made-up URL gets is the site's error page. What a
page that was read earlier now gets too is a wall. Words catch those that are seen only once.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from webdir import urls
from webdir.crawl.checks import Check, Probe, signs
from webdir.crawl.checks.likeness import answer_likeness, is_echo, likeness, redirect_likeness
from webdir.crawl.history import History
from webdir.crawl.responses import Answer
from webdir.page import Page
from webdir.sites.site import scope_of
from webdir.store.records import Fault, Fetch

MADE_UP_NAME = "webdir-no-such-page"
SAME_FOR_MANY = 3
"""So many URLs with one answer are no longer taken for aliases without a check."""
MAX_FOLDERS_CHECKED = 10
MAX_LONE_PAGES_CHECKED = 10
MAX_PROBE_REDIRECTS = 3
MAX_TITLE_SHOWN = 60

_QUERY_VALUE = re.compile(r"(?<==)[^&]*")


class Judgement(NamedTuple):
    error: str = ""
    """Why the answer is not the page; empty if it is."""
    earlier: tuple[Fetch, ...] = ()
    """Fetches that got the same answer before it was found out."""
    is_site_wide: bool = False
    is_copy: bool = False
    """Whether a true page shows what another URL has shown."""


class FalsePageDetector:
    def __init__(self, history: History, owns: Callable[[str], bool]) -> None:
        self.may_be_parked = False
        """Whether all that the site shows is one short page for every address, which may yet be its own."""
        self._history, self._owns = history, owns
        self._start: Page | None = None
        self._start_likenesses: set[int] = set()
        self._made_up_url = ""
        self._error_pages: list[Page] = []
        self._errors: dict[int, str] = {}
        """By likeness, the answers that are known to be false."""
        self._alike: dict[int, list[Fetch]] = defaultdict(list)
        self._last_likeness: int | None = None
        self._alike_in_a_row = 0
        self._checked_for_wall: set[int] = set()
        self._checked_folders: set[str] = set()
        self._last_short_page: Answer | None = None
        """The answer that began the present row of equal ones, if a wall could look like it."""
        self._lost_content: set[str] = set()
        """The URLs that gave a page in the last crawl, and a bare one or a passing redirect in this one."""

    def may_withdraw(self, url: str) -> bool:
        """Whether the next answers may still show that the URL's page was a wall."""
        is_last = self._last_short_page is not None and self._last_short_page.fetch.url == url
        return is_last or url in self._lost_content

    def has_one_answer_for_menu(self) -> bool:
        """Whether the start page has a menu, and yet all URLs gave one answer, as behind a question about cookies."""
        menu = {link.url for link in self._start.links if link.region == "menu"} if self._start else set()
        answers = list(self._alike.values())
        return len(answers) == 1 and sum(fetch.url in menu for fetch in answers[0]) >= SAME_FOR_MANY

    def is_true(self, page: Page) -> bool:
        """Whether a page passes the checks that need no further request."""
        return not self._known_error(Answer(Fetch(page.url, 200), page), likeness(page), was_redirected=False)

    def judge_start(self, page: Page, *, is_forwarding: bool) -> Check[Judgement]:
        """Judge a start page. The first one also shows how the site answers for a page that it does not have."""
        links = signs.inner_links(page)
        fault = signs.fault_in_words(page)
        if is_forwarding and fault is not Fault.BOT_WALL:
            return Judgement()
        if fault:
            return Judgement(_worded(fault, page))
        if signs.says_it_is_holding(page) and not links and signs.lacks_menu(page):
            return Judgement(_worded(Fault.HOLDING_PAGE, page))
        if self._start:
            return Judgement()

        made_up = yield from _ask(_made_up_beneath(page.url))
        if not made_up.page or likeness(made_up.page) != likeness(page):
            if not (made_up.page and is_echo(made_up.page, page)):
                self._learn_error_page(made_up, page)
        elif error := (yield from self._judge_catch_all(page, links)):
            return Judgement(error, is_site_wide=True)
        return Judgement()

    def begin_with(self, start: Page) -> None:
        """Take note of the first start page, which may be the last crawl's if this one got none."""
        self._start, self._made_up_url = start, _made_up_beneath(start.url)
        self._start_likenesses = {likeness(start), redirect_likeness(start.url, start.url)}

    def _judge_catch_all(self, page: Page, links: list[str]) -> Check[str]:
        """A made-up URL gave the start page. Many sound sites do that, but their links lead to other pages."""
        for url in links[:SAME_FOR_MANY]:
            linked = yield Probe(urls.without_fragment(url))
            if not linked.page or likeness(linked.page) != likeness(page):
                return ""
        error = _worded(Fault.HOLDING_PAGE, page) + " for every address"
        if signs.says_it_is_holding(page):
            return error
        if len(page.text) > signs.MAX_SHORT_TEXT or any(link.kind == "section" for link in page.links):
            return ""  # a site of one page
        if len(links) > 1 or self._history.page_count > SAME_FOR_MANY:
            return f"{error}; if scripts fill its pages, set render = true" if page.has_scripts else error
        if signs.is_about_its_host(page):
            return error
        self.may_be_parked = bool(page.text)
        return ""

    def _learn_error_page(self, made_up: Answer, start: Page) -> None:
        fetch, page = made_up
        if page and (page.text or not page.has_scripts):  # an empty shell is filled by scripts, for true pages too
            self._error_pages.append(page)
            self._errors[likeness(page)] = _worded(Fault.ERROR_PAGE, page)
        elif fetch.location and not _is_front_page(fetch.location, start):
            # A missing page may be sent to the front page, but so may an old name of the front page.
            error = Fault.ERROR_PAGE.worded(f"at {fetch.location.partition('?')[0]}")
            self._errors[redirect_likeness(fetch.location, fetch.url)] = error

    def judge(self, answer: Answer, *, was_redirected: bool) -> Check[Judgement]:
        """Judge the answer to a link."""
        like = answer_likeness(answer)
        if like is None or not self._start:
            return Judgement()
        if error := self._known_error(answer, like, was_redirected):
            return Judgement(error)

        alike = self._alike[like]
        alike.append(answer.fetch)
        self._alike_in_a_row = self._alike_in_a_row + 1 if like == self._last_likeness else 1
        self._last_likeness = like
        if self._alike_in_a_row == 1:
            self._last_short_page = answer if answer.page and signs.is_short(answer.page) else None
        is_site_wide = False
        if like not in self._start_likenesses:
            has_error_page = len(alike) > 1 and (yield from self._is_error_page_of_folder(answer, like))
            if has_error_page or self._alike_in_a_row >= SAME_FOR_MANY or self._has_lost_its_content(answer):
                is_site_wide = yield from self._is_given_for_all(like)
            if has_error_page and not is_site_wide:
                error = _worded(Fault.ERROR_PAGE, answer.page) if answer.page else Fault.ERROR_PAGE.worded()
        if is_site_wide or (not error and self._stands_for_several_pages(answer, like)):
            error = _in_place_of_pages(answer)
        if not error:
            return Judgement(is_copy=len(alike) > 1 and bool(answer.page and answer.page.text))
        self._errors[like] = error
        return Judgement(error, tuple(self._alike.pop(like)[:-1]), is_site_wide)

    def judge_last(self) -> Check[Judgement]:
        """A wall that went up for the last page or two was not seen often enough to be checked."""
        page = self._last_short_page and self._last_short_page.page
        if not page or not self._start or not signs.lacks_menu(page) or signs.lacks_menu(self._start):
            return Judgement()
        like = likeness(page)
        if like in self._errors or answer_likeness((yield Probe(self._made_up_url))) != like:
            return Judgement()
        return Judgement(_worded(Fault.ONE_ANSWER, page), tuple(self._alike.pop(like)), is_site_wide=True)

    def _known_error(self, answer: Answer, like: int, was_redirected: bool) -> str:
        page = answer.page
        if not page:
            return self._errors.get(like, "")
        if fault := signs.fault_in_words(page):
            return _worded(fault, page)
        error = self._errors.get(like, "")
        if not error and was_redirected:
            error = self._errors.get(redirect_likeness(page.url.partition("?")[0], page.url), "")
        if not error and any(is_echo(template, page) for template in self._error_pages):
            error = _worded(Fault.ERROR_PAGE, page)
        # A site that opens with a choice of language may give its true front page for what it does not have.
        is_fallback = Fault.of(error) is Fault.ERROR_PAGE and self._start and _is_front_page(page.url, self._start)
        return "" if is_fallback else error

    def _is_error_page_of_folder(self, answer: Answer, like: int) -> Check[bool]:
        """A folder or a script may have an error page of its own, on a site that otherwise answers 404."""
        url = answer.fetch.url
        address, _, query = url.partition("?")
        if "=" in query:
            parent, made_up = address, f"{address}?{_QUERY_VALUE.sub(MADE_UP_NAME, query)}"
        else:
            parent = address.rstrip("/").rpartition("/")[0] + "/"
            made_up = parent + MADE_UP_NAME
        if not self._owns(parent) or made_up == self._made_up_url or parent in self._checked_folders:
            return False
        if len(self._checked_folders) >= MAX_FOLDERS_CHECKED:
            return False
        self._checked_folders.add(parent)
        if answer_likeness((yield Probe(made_up))) != like or like == redirect_likeness(parent, url):
            return False
        # Where the folder's own page is given for anything in it, that page is a true one.
        return answer_likeness((yield Probe(parent))) != like

    def _has_lost_its_content(self, answer: Answer) -> bool:
        """Whether a page of the last crawl has become a bare one, or a passing redirect. A wall may begin so."""
        fetch, page = answer
        is_bare = signs.lacks_menu(page) if page else fetch.is_temporary_redirect
        if not is_bare or fetch.status == 304 or len(self._lost_content) >= MAX_LONE_PAGES_CHECKED:
            return False
        before = self._history.last_page(fetch.url)
        if not before or (page and (page.title == before.title or signs.lacks_menu(before))):
            return False
        self._lost_content.add(fetch.url)
        return True

    def _is_given_for_all(self, like: int) -> Check[bool]:
        """Whether URLs that got other answers earlier in this crawl now get this one."""
        if like in self._checked_for_wall or not self._start:
            return False
        self._checked_for_wall.add(like)
        # The start page may come from a cache that stands before the wall.
        others = (fetches[0].url for other, fetches in self._alike.items() if other != like)
        for url in (self._made_up_url, next(others, self._start.url)):
            if answer_likeness((yield Probe(url))) == like:
                return True
        return False

    def _stands_for_several_pages(self, answer: Answer, like: int) -> bool:
        """Whether URLs that had different pages in the last crawl now share an answer that is none of the site's own.

        That finds a wall which lets some requests through. Pages that were merged redirect for good, or keep the menu.
        """
        fetch, page = answer
        is_bare = signs.lacks_menu(page) if page else fetch.is_temporary_redirect
        is_makeshift = is_bare or (page is not None and like in self._start_likenesses)
        if not is_makeshift or len(self._alike[like]) < SAME_FOR_MANY:
            return False
        before = (self._history.last_page(other.url) for other in self._alike[like][-SAME_FOR_MANY:])
        return len({likeness(old) for old in before if old} - {like}) == SAME_FOR_MANY


def _made_up_beneath(start_url: str) -> str:
    address = urls.permalink(start_url).partition("#")[0].partition("?")[0]
    folder = address.rpartition("/")[0] if urls.is_page_file(address) else address.rstrip("/")
    return f"{folder}/{MADE_UP_NAME}"


def _ask(made_up_url: str) -> Check[Answer]:
    """Ask for a made-up URL, through redirects that only add a slash or a language to it."""
    answer = yield Probe(made_up_url)
    host = urls.location(made_up_url).partition("/")[0]
    for _ in range(MAX_PROBE_REDIRECTS):
        place = urls.location(answer.fetch.location)
        if MADE_UP_NAME not in place:
            return answer
        if not place.startswith(f"{host}/"):
            break
        answer = yield Probe(answer.fetch.location)
    return Answer(Fetch(made_up_url, 404))


def _is_front_page(url: str, start: Page) -> bool:
    place, top = urls.location(url), scope_of(start.url)
    below = place.removeprefix(top) if place.startswith(top) else place.partition("/")[2]
    return urls.page_key(url) == urls.page_key(start.url) or ("?" not in url and signs.is_front_path(below))


def _in_place_of_pages(answer: Answer) -> str:
    if answer.page:
        return _worded(Fault.ONE_ANSWER, answer.page)
    return Fault.ONE_ANSWER.worded(f"(a redirect to {answer.fetch.location.partition('?')[0]})")


def _worded(fault: Fault, page: Page) -> str:
    title = page.title[:MAX_TITLE_SHOWN]
    return fault.worded(f"(“{title}”)" if title and fault is not Fault.ERROR_PAGE else "")


def not_the_page(fetch: Fetch, error: str) -> Answer:
    # After a 304, it is the stored page that has turned out to be false.
    return Answer(Fetch(fetch.url, 200 if fetch.status == 304 else fetch.status, error=error))
