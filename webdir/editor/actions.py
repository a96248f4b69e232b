"""What the editor can do, each as a change to the rules. The browser asks for a method of `Actions` by its name."""

from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial

from webdir.answers.claims import typed_value
from webdir.answers.questions import Question
from webdir.directory.curation.addresses import Pattern, typed_url
from webdir.directory.curation.rules import AnswerRule, FolderRule, HomeRule, LinkRule, OrderRule, PageRule, SiteRule
from webdir.directory.evidence import Reason
from webdir.directory.folder_ids import chosen_id, discovered_id
from webdir.editor.draft import Draft
from webdir.editor.refusal import Cause, RefusedError
from webdir.editor.review_queue import placement_items
from webdir.editor.rule_text import RuleText, Subject, Value


class Actions:
    """Every argument is text. One that is None was left as it was, and an empty one takes a correction back."""

    def __init__(self, draft: Draft, rules: RuleText) -> None:
        self._draft, self._rules = draft, rules
        self._targets, self._curated = draft.finished.targets, draft.finished.curated

    # Entries

    def list_page(self, url: str, site: str, folder: str) -> None:
        """List it there too or, if it is there, confirm it."""
        self._no_longer_lacks(site, folder)
        if link := self._own_link(url, site):
            link.add("folders", folder)
            return
        page = self._listable(url, site)
        page.discard("remove_from", self._means(folder))
        page.add("cross_list", folder)
        if self._curated.page_plans.is_excluded(url, site):
            page.set("exclude", False)

    def remove(self, url: str, site: str, folder: str) -> None:
        self._draft.folder(folder)
        if link := self._own_link(url, site, folder):
            link.discard("folders", self._means(folder))
            if self._linked_in(url, site) == [folder]:
                link.delete()
            return
        page = self._page(url, site)
        placings = self._curated.page_plans.plan(url, site).placings
        if [place.id for place, placing in placings.items() if placing.is_pin] == [folder]:
            # Without its pin, the page would go back to where the method put it.
            page.set("unfile", True)
            for place in placings:
                page.add("cross_list", place.id)
        self._take_out(page, folder)

    def move(self, url: str, site: str, folder: str, to: str) -> None:
        if to == folder:
            return
        self._no_longer_lacks(site, to)
        if link := self._own_link(url, site, folder):
            link.add("folders", to)
            link.discard("folders", self._means(folder))
            return
        page = self._listable(url, site)
        page.discard("remove_from", self._means(to))
        placings = self._curated.page_plans.plan(url, site).placings
        pins = [place.id for place, placing in placings.items() if placing.is_pin]
        # A pin would also take the page out of any other folder in which the method has it.
        if folder in pins or self._draft.placements(url, site).keys() <= {folder}:
            page.set("pin", _one_or_list([*(id_ for id_ in pins if id_ not in (folder, to)), to]))
        else:
            page.add("cross_list", to)
        self._take_out(page, folder)

    def exclude(self, url: str, site: str) -> None:
        if link := self._own_link(url, site):
            link.delete()
        if not link or self._targets.has(site, self._draft.key(url)):
            self._page(url, site).set("exclude", True)

    def word_entry(self, url: str, site: str, title: str | None = None, note: str | None = None) -> None:
        link = self._own_link(url, site)
        if link and title is not None:
            _require_name(title)
        entry = link or self._page(url, site)
        _set_or_unset(entry, title=title, note=note)

    # Empty cells

    def add_link(self, url: str, site: str, folder: str, title: str) -> None:
        """An address that the crawl knows is listed as that page, so that the rule follows it if it moves."""
        address = typed_url(url.strip())
        if not address or not address.startswith(("http://", "https://")):
            raise RefusedError(Cause.NOT_AN_ADDRESS)
        _require_name(title)
        if self._targets.has(site, self._draft.key(address)) or self._own_link(address, site):
            self.list_page(address, site, folder)
            self.word_entry(address, site, title)
            return
        self._no_longer_lacks(site, folder)
        link = self._rules.about(LinkRule, {"url": address, "site": site}, lambda rule: False)
        link.set("title", title.strip())
        link.set("folders", folder)

    def has_none(self, site: str, folder: str) -> None:
        if not self._is_lacking(site, folder):
            self._site(site).add("has_no", folder)

    def may_have(self, site: str, folder: str) -> None:
        self._no_longer_lacks(site, folder)

    # Folders

    def add_folder(self, name: str, parent: str) -> None:
        _require_name(name)
        id_ = new_folder_id(self._draft, name)
        folder = self._rules.about(FolderRule, {"id": id_}, lambda rule: False)
        folder.set("name", name.strip())
        if parent:
            folder.set("parent", self._draft.folder(parent).id)

    def word_folder(self, folder: str, name: str | None = None, description: str | None = None) -> None:
        rules = self._folder(folder)
        if name is not None:
            _require_name(name)
            rules.set("name", name.strip())
        if description is not None:
            rules.set("description", description.strip())

    def move_folder(self, folder: str, to: str) -> None:
        if to and self._draft.folder(folder) in self._draft.trails[self._draft.folder(to).id]:
            raise RefusedError(Cause.INSIDE_ITSELF)
        self._folder(folder).set("parent", to)

    def merge_folder(self, folder: str, to: str) -> None:
        if self._draft.folder(folder) is self._draft.folder(to):
            raise RefusedError(Cause.INSIDE_ITSELF)
        self._folder(to).add("merge", folder)

    def separate_folder(self, folder: str) -> None:
        def is_it(reference: str) -> bool:
            return chosen_id(reference) == folder

        merging = self._rules.about(FolderRule, {}, lambda rule: any(map(is_it, rule.merge)))
        if not merging.own:
            raise RefusedError(Cause.INLINE_RULE)
        merging.discard("merge", is_it)

    def order_folders(self, folders: str) -> None:
        """`folders` has the ids of one folder's sub-folders, with spaces between."""
        ids = [self._draft.folder(id_).id for id_ in folders.split()]

        def is_among(reference: str) -> bool:
            return any(self._draft.names_folder(reference, id_) for id_ in ids)

        def names_no_others(rule: OrderRule) -> bool:
            return all(is_among(each) or each not in self._draft.trails for each in rule.folders)

        order = self._rules.about(OrderRule, {}, lambda rule: any(map(is_among, rule.folders)), names_no_others)
        order.set("folders", ids)

    def hide_folder(self, folder: str) -> None:
        self._folder(folder).set("hide", True)

    def show_folder(self, folder: str) -> None:
        if folder not in self._curated.hidden:
            raise RefusedError(Cause.NOT_THERE)
        hiding = self._rules.about(FolderRule, {"id": folder}, lambda rule: self._draft.names_folder(rule.id, folder))
        if hiding.own:
            hiding.unset("hide")
        else:
            hiding.set("hide", False)

    # Sites, answers and the home page

    def word_site(
        self, site: str, name: str | None = None, description: str | None = None, sphere: str | None = None
    ) -> None:
        _set_or_unset(self._site(site), name=name, description=description, sphere=sphere)

    def word_home(self, text: str) -> None:
        _set_or_unset(self._rules.about(HomeRule, {}, lambda rule: True), text=text)

    def set_answer(self, question: str, site: str, value: str, url: str = "", quote: str = "") -> None:
        """An empty value clears the cell."""
        if url.strip() and not typed_url(url.strip()):
            raise RefusedError(Cause.NOT_AN_ADDRESS)
        answer = self._answer(question, site)
        answer.keep_last_only()
        if value.strip():
            if typed_value(value.strip(), self._question(question).type) is None:
                raise RefusedError(Cause.NOT_A_VALUE)
            answer.unset("clear")
            _set_or_unset(answer, value=value, url=url, quote=quote)
        else:
            answer.unset("value", "url", "quote")
            answer.set("clear", True)
        answer.set("checked", datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S"))

    def reset_answer(self, question: str, site: str) -> None:
        self._answer(question, site).delete()

    # The review queue

    def accept_rest(self) -> None:
        """Each page stays in or out of its folder as the draft has it, and the queue stops asking.

        One rule names all of a folder's pages, so that the file stays short.
        """
        addresses: dict[tuple[str, str, str], list[str]] = defaultdict(list)
        for item in placement_items(self._draft):
            url, site = item.entry.url, item.entry.site
            verdict = "cross_list" if item.is_listed else "remove_from"
            addresses[item.folder, verdict, "" if self._is_own(url, site) else site].append(_literal(url))
        for (folder, verdict, site), urls in sorted(addresses.items()):
            subject: dict[str, Value] = {"url": _one_or_list(sorted(urls))}
            self._rules.append(PageRule, subject | ({"site": site} if site else {}) | {verdict: folder})

    def _is_own(self, url: str, site: str) -> bool:
        page = self._targets.page(url)
        return page is not None and page.site == site

    def _page(self, url: str, site: str) -> Subject:
        """Other sites may have the same link, so a rule names the site unless the page is its own."""
        key = self._draft.key(url)
        if not self._targets.has(site, key):
            raise RefusedError(Cause.NOT_THERE)
        is_own = self._is_own(url, site)
        subject: dict[str, Value] = {"url": _literal(url)}
        if not is_own:
            subject["site"] = site

        def concerns(rule: PageRule) -> bool:
            is_for_site = not rule.site or self._draft.names_site(rule.site, site)
            return is_for_site and any(self._names(address, key) for address in rule.url)

        def is_alone(rule: PageRule) -> bool:
            return len(rule.url) == 1 and isinstance(rule.url[0], str) and (is_own or bool(rule.site))

        return self._rules.about(PageRule, subject, concerns, is_alone)

    def _names(self, address: str | Pattern, key: str) -> bool:
        return self._draft.key(address) == key if isinstance(address, str) else key in self._targets.find(address)

    def _listable(self, url: str, site: str) -> Subject:
        page = self._page(url, site)
        if not self._targets.entry(self._draft.key(url), site):
            raise RefusedError(Cause.NOT_LISTABLE)
        return page

    def _take_out(self, page: Subject, folder: str) -> None:
        for key in ("pin", "cross_list"):
            page.discard(key, self._means(folder))
        page.add("remove_from", folder)

    def _linked_in(self, url: str, site: str) -> list[str]:
        """The folders that have the address as a link of the editor's own. The method may have it in others."""
        placements = self._draft.placements(url, site).items()
        return [id_ for id_, entry in placements if any(each.reason is Reason.ADDED for each in entry.evidence)]

    def _own_link(self, url: str, site: str, folder: str = "") -> Subject | None:
        folders = self._linked_in(url, site)
        if not folders or (folder and folder not in folders):
            return None

        def concerns(rule: LinkRule) -> bool:
            is_for_site = not rule.site or self._draft.names_site(rule.site, site)
            return is_for_site and self._draft.key(rule.url) == self._draft.key(url)

        link = self._rules.about(LinkRule, {}, concerns)
        if not link.own:
            raise RefusedError(Cause.INLINE_RULE)
        return link

    def _folder(self, id_: str) -> Subject:
        """Rules for a folder that was merged into it have no say on it."""
        self._draft.folder(id_)

        def concerns(rule: FolderRule) -> bool:
            return chosen_id(rule.id) not in self._curated.merged and self._draft.names_folder(rule.id, id_)

        return self._rules.about(FolderRule, {"id": id_}, concerns)

    def _site(self, id_: str) -> Subject:
        self._draft.site(id_)
        return self._rules.about(SiteRule, {"id": id_}, lambda rule: self._draft.names_site(rule.id, id_))

    def _answer(self, question: str, site: str) -> Subject:
        self._draft.site(site)
        self._question(question)

        def concerns(rule: AnswerRule) -> bool:
            return rule.question.casefold() == question.casefold() and self._draft.names_site(rule.site, site)

        return self._rules.about(AnswerRule, {"question": question, "site": site}, concerns)

    def _question(self, id_: str) -> Question:
        for question in self._draft.inputs.questions:
            if question.id == id_:
                return question
        raise RefusedError(Cause.NOT_THERE)

    def _is_lacking(self, site: str, folder: str) -> bool:
        return self._draft.folder(folder).id in self._draft.site(site).lacks

    def _no_longer_lacks(self, site: str, folder: str) -> None:
        self._site(site).discard("has_no", self._means(folder))

    def _means(self, folder: str) -> Callable[[str], bool]:
        return partial(self._draft.names_folder, folder_id=self._draft.folder(folder).id)


def new_folder_id(draft: Draft, name: str) -> str:
    """One that no folder has or had, or the rule would rename that folder."""
    ledger = draft.finished.ledger
    taken = {*draft.finished.curated.ids, *ledger.records, *ledger.aliases}
    taken.update(chosen_id(trail[-1].name) for trail in draft.trails.values())
    id_ = chosen_id(name.strip())
    return discovered_id(name, taken) if id_ in taken else id_


def _literal(url: str) -> str:
    """As a rule names it, for which `*` would stand for anything."""
    return url.replace("*", "%2A")


def _require_name(name: str) -> None:
    if not name.strip():
        raise RefusedError(Cause.EMPTY_NAME)


def _set_or_unset(subject: Subject, **texts: str | None) -> None:
    for key, text in texts.items():
        if text and text.strip():
            subject.set(key, text.strip())
        elif text is not None:
            subject.unset(key)


def _one_or_list(ids: list[str]) -> Value:
    return ids[0] if len(ids) == 1 else ids
