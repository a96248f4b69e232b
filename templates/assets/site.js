// Search and filters. search/start.js calls `webdir.start`, and each file that is loaded later calls `webdir.receive`.
// Those files are scripts because a page opened from file:// may load nothing else.
// webdir/publish/html/search_index.py says what they hold.
"use strict";

window.webdir = (() => {
  const root = document.body.dataset.root;
  const RESULTS_PER_STEP = 50; // each "Show more" is one step
  const PARTS_PER_STEP = 24;
  const MAX_REQUESTS = 4;
  const views = []; // each draws its area from what has been loaded, and asks for what it lacks
  let text;

  const t = (key, n) => ((n === 1 && text[`${key}_one`]) || text[key]).replace("{n}", n?.toLocaleString("en"));
  const refresh = () => views.forEach((view) => view());

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // ---- Loading

  const received = new Map();
  const requested = new Set();
  const failed = new Set();

  /** What a file gave, or undefined while it is on its way. The views are drawn again when it arrives or fails. */
  function need(name) {
    if (received.has(name) || requested.has(name) || failed.has(name) || requested.size >= MAX_REQUESTS) {
      return received.get(name);
    }
    const script = element("script", { src: root + (name === "matching" ? "assets/" : "search/") + `${name}.js` });
    // A server may answer with an error page, which loads but gives nothing.
    script.onload = script.onerror = () => {
      script.remove();
      requested.delete(name);
      if (!received.has(name)) failed.add(name);
      refresh();
    };
    requested.add(name);
    document.head.append(script);
  }

  /** Whatever the visitor does next tries the failed files again. */
  function retry() {
    failed.clear();
    refresh();
  }

  // ---- The index

  let index;

  /** Undefined until the sites and folders are known. */
  function needIndex() {
    if (index) return index;
    const [makeMatching, contents] = [need("matching"), need("0")];
    if (!makeMatching || !contents) return;
    const matching = makeMatching(contents.forms);
    index = { matching, shards: contents.shards, folders: [], pages: [] };
    index.parts = contents.parts;
    index.sites = contents.sites.map(([key, origin, names]) => {
      return { key, origin, name: names[0], words: matching.haystack(names) };
    });
    index.kinds = contents.kinds.map((names) => {
      const labels = names.filter(Boolean).map((name) => text[`category_${name}`] ?? name);
      return { names, labels, words: matching.haystack(labels) };
    });
    for (const [path, names, parent, count] of contents.folders) {
      index.folders.push({ path, title: names[0], above: index.folders[parent], count, words: matching.haystack(names) });
    }
    return index;
  }

  /** Whether the part's pages are in the index. They stand at their numbers, whatever the order of arrival. */
  function needPart(part) {
    if (part.isRead) return true;
    const records = need(String(part.number));
    if (!records) return false;
    for (const [number, url, names, site, kinds, folders = [], kind, pageText] of records) {
      const page = (index.pages[number] ??= {
        url,
        title: names[0],
        kind,
        site: index.sites[site],
        kinds: index.kinds[kinds],
        folders: folders.map((folder) => index.folders[folder]),
        words: index.matching.haystack(names),
      });
      page.text ??= pageText;
    }
    records.length = 0;
    return (part.isRead = true);
  }

  /** Asks for as many of the parts as these steps allow, and tells how far that has come. */
  function needParts(parts, steps) {
    const further = parts.filter((part) => !part.always);
    const allowed = further.splice(0, steps * PARTS_PER_STEP);
    const arrived = [...parts.filter((part) => part.always), ...allowed].map(needPart);
    return { isLoading: arrived.includes(false), isPartial: further.some((part) => !part.isRead) };
  }

  function partsOfSite(key) {
    const at = index.sites.findIndex((site) => site.key === key);
    return index.parts.filter(({ sites: [first, last] }) => at < 0 || (first <= at && at <= last));
  }

  /** Those of the parts that may answer a query, or undefined until the shards that tell have arrived. */
  function partsFor(query, parts) {
    const conditions = query.terms.flatMap((term) => term.keys);
    if (!conditions.length) return parts.filter((part) => part.always || (!part.hasText && query.terms.length));
    const shardFor = ({ key }) => need(`keys/${index.matching.shardOf(key, index.shards)}`);
    if (conditions.flat().map(shardFor).includes(undefined)) return;
    for (const alternatives of conditions) {
      const having = new Set();
      for (const sought of alternatives) {
        for (const entry of shardFor(sought)) {
          const isMatch = sought.isPrefix ? entry[0].startsWith(sought.key) : entry[0] === sought.key;
          if (isMatch) entry.slice(1).forEach((number) => having.add(number));
        }
      }
      parts = parts.filter((part) => part.always || having.has(part.number));
    }
    return parts;
  }

  // ---- Results

  function folderResult(folder) {
    const trail = [];
    for (let above = folder.above; above && trail.length < 4; above = above.above) trail.unshift(above.title);
    const about = [text.folder, trail.join(" / "), t("n_sites", folder.count)].filter(Boolean).join(" · ");
    return element(
      "li",
      { className: "is-folder" },
      element("a", { className: "title", href: root + folder.path }, folder.title),
      element("p", { className: "meta" }, element("span", { className: "address" }, about)),
    );
  }

  function pageResult(page, excerpts = []) {
    const href = page.url.startsWith("/") ? page.site.origin + page.url : page.url;
    const badge = (label, mark = "") => [" ", element("span", { className: `badge ${mark}` }, label)];
    const filed = (folder) => [" ", element("a", { className: "filed", href: root + folder.path }, folder.title)];
    return element(
      "li",
      {},
      element("a", { className: "title", href }, page.title),
      ...page.folders.slice(0, 2).flatMap(filed),
      element(
        "p",
        { className: "meta" },
        element("span", { className: "origin" }, page.site.name),
        " ",
        element("span", { className: "address" }, address(href)),
        ...(page.kind ? badge(text[`kind_${page.kind}`], "mark") : []),
        ...page.kinds.labels.filter((label) => label !== text[`kind_${page.kind}`]).flatMap((label) => badge(label)),
      ),
      ...excerpts.map((runs) => element("p", { className: "snippet" }, ...runs.map(markedUp))),
    );
  }

  function markedUp({ text: words, isMatch, isStruck }) {
    const inner = isMatch ? element("mark", {}, words) : words;
    return isStruck ? element("s", {}, inner) : inner;
  }

  function address(url) {
    let shown = url.split("#:~:")[0].replace(/^https?:\/\/(www\.)?|\/$/g, "");
    try {
      const decoded = decodeURI(shown);
      if (!/\p{C}/u.test(decoded)) shown = decoded;
    } catch {
      // Its escapes are not UTF-8, so they stay.
    }
    return shown.length > 90 ? `${shown.slice(0, 89)}…` : shown;
  }

  // ---- The address holds what was typed and chosen, so that Back and a bookmark return to it

  const asked = (name) => new URLSearchParams(location.search).get(name) ?? "";
  const remembered = new Map(); // by a parameter's name, what gives its value
  let saving;

  function save() {
    const url = new URL(location.href);
    for (const [name, value] of remembered) {
      if (value()) url.searchParams.set(name, value());
      else url.searchParams.delete(name);
    }
    if (url.href !== location.href || url.search) history.replaceState({ scrollY }, "", url);
  }

  function saveSoon() {
    clearTimeout(saving);
    saving = setTimeout(save, 300); // browsers limit how often a page may change its address
  }

  // The browser restores the scroll position before the results are there, which is too early.
  let scrollToRestore = history.state?.scrollY;

  function restoreScroll() {
    if (scrollToRestore) scrollTo(0, scrollToRestore);
    scrollToRestore = 0;
  }

  // ---- Views: a form of filters, with the results beneath it

  /** A long list of sites is not on every page. It comes with the index, as a visitor reaches for it. */
  function fillLater(select, chosen) {
    const standIn = chosen ? select.appendChild(new Option(text.loading, chosen)) : null;
    let isWanted = Boolean(chosen);
    let isFilled = false;
    for (const event of ["pointerenter", "focus"]) {
      select.addEventListener(event, () => {
        isWanted = true;
        if (!isFilled) retry();
      });
    }
    views.push(() => {
      if (isFilled || !(isWanted ? needIndex() : index)) return;
      isFilled = true;
      const { value } = select;
      standIn?.remove();
      select.append(...index.sites.map(({ key, name }) => new Option(name, key, false, key === value)));
    });
  }

  class Results {
    /** `prefix` sets this area's parameters apart in the address. */
    constructor(area, prefix) {
      this.form = area.querySelector(".filters");
      this.tally = area.querySelector(".tally");
      this.box = area.querySelector(".found");
      this.steps = Math.max(1, parseInt(asked(`${prefix}more`), 10) || 1);
      this.rows = new Map(); // by item, those that are in view
      this.focusAt = null; // the place of a row that is to get the focus once it is there
      remembered.set(`${prefix}more`, () => (this.steps > 1 ? this.steps : ""));

      const { site } = this.form.elements;
      if (site?.length === 1) fillLater(site, asked(`${prefix}site`));
      for (const select of this.form.elements) this.watch(select, prefix + select.name);
      this.button = element("button", { type: "button", onclick: () => this.extend() });
    }

    watch(control, name) {
      control.value = asked(name);
      if (control.selectedIndex < 0) control.value = "";
      remembered.set(name, () => control.value);
      control.addEventListener("input", () => this.startOver());
    }

    startOver() {
      this.steps = 1;
      this.focusAt = null;
      this.rows.clear();
      scrollToRestore = 0;
      retry();
      saveSoon();
    }

    extend() {
      if (!failed.size) this.steps++;
      this.focusAt = this.rows.size;
      retry();
    }

    get site() {
      return this.form.elements.site?.value ?? "";
    }

    get category() {
      return this.form.elements.category.value;
    }

    get isFiltered() {
      return Boolean(this.site || this.category);
    }

    /** A test of a site's key and a page's categories. */
    filter() {
      const { site, category } = this;
      return (key, names) => (!site || site === key) && (!category || names.includes(category));
    }

    count(n, { isLoading, isPartial } = {}) {
      const nothing = this.isFiltered ? text.no_filtered_results : text.no_results;
      const state = failed.size && !requested.size ? text.load_failed : text.loading;
      if (isLoading) this.tally.textContent = n ? `${t("n_results", n)} · ${state}` : state;
      else if (isPartial) this.tally.textContent = t("n_results_so_far", n);
      else this.tally.textContent = n ? t("n_results", n) : nothing;
    }

    /** Shows the first items. As more arrive, the row that has the focus keeps it. */
    draw(items, rowOf, { isLoading, isPartial }, tag = "ul") {
      const focused = this.box.contains(document.activeElement) ? document.activeElement : null;
      const focusedAt = items.findIndex((item) => focused && this.rows.get(item)?.contains(focused));
      const shown = items.slice(0, Math.max(this.steps * RESULTS_PER_STEP, focusedAt + 1));
      const before = [...this.rows.keys()];
      if (!shown.length || shown.length !== before.length || shown.some((item, at) => item !== before[at])) {
        this.rows = new Map(shown.map((item) => [item, this.rows.get(item) ?? rowOf(item)]));
        this.box.replaceChildren(element(tag, {}, ...this.rows.values()), this.button);
      }
      const hasFailed = isLoading && failed.size > 0;
      this.button.textContent = hasFailed ? text.try_again : text.show_more;
      this.button.hidden = !hasFailed && !isPartial && shown.length === items.length;

      const wanted = this.rows.get(shown[this.focusAt]);
      if (wanted) wanted.querySelector("a").focus();
      else focused?.focus({ preventScroll: true });
      if (wanted || !isLoading) this.focusAt = null;
      if (!isLoading) restoreScroll();
    }

    show(items, progress, rowOf = pageResult) {
      this.count(items.length, progress);
      this.draw(items, (item) => (item.site ? rowOf(item) : folderResult(item)), progress);
    }
  }

  function searchView() {
    const [form, page, area] = [".search", "#page", "#search"].map((selector) => document.querySelector(selector));
    const input = form.elements.q;
    const results = new Results(area, "q-");
    const links = () => [input, ...results.box.querySelectorAll(".title")];
    let isWanted = false;
    let isComposing = false;

    input.addEventListener("input", (event) => (isComposing = event.isComposing));
    input.addEventListener("compositionend", () => {
      isComposing = false;
      results.startOver();
    });
    results.watch(input, "q");
    input.addEventListener("focus", () => {
      isWanted = true;
      refresh();
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      results.focusAt = 0;
      retry();
    });
    document.addEventListener("keydown", (event) => {
      // These keys belong to an input method while it is open. Safari marks its last one only by the code 229.
      if (event.isComposing || event.keyCode === 229 || event.ctrlKey || event.metaKey || event.altKey) return;
      const at = area.hidden ? -1 : links().indexOf(event.target);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "/" && !event.target.matches("input, select, textarea")) input.focus();
      else if (step && at >= 0) links()[at + step]?.focus();
      else if (event.key === "Escape" && !area.hidden) {
        for (const control of [input, ...results.form.elements]) control.value = "";
        input.focus();
        results.startOver();
      } else return;
      event.preventDefault();
    });

    views.push(() => {
      // On the way to けんきゅう, an input method shows けんk.
      const typed = (isComposing ? input.value.replace(/(?<=[ぁ-ん])[a-zａ-ｚ]+$/, "") : input.value).trim();
      area.hidden = !typed;
      page.hidden = Boolean(typed);
      if (!typed && !isWanted) return;
      if (!needIndex()) return results.show([], { isLoading: true });

      const ofSite = partsOfSite(results.site);
      const query = index.matching.parse(typed);
      const parts = partsFor(query, ofSite);
      // A single letter is in every part, and is mostly just the first keystroke. So it waits for "Show more".
      const steps = query.terms.some((term) => term.keys.length) ? results.steps : results.steps - 1;
      const progress = needParts(parts ?? ofSite.filter((part) => part.always), steps);
      progress.isLoading ||= !parts;
      if (!typed) return;

      const { ranked, excerpts } = index.matching;
      const fits = results.filter();
      const pages = index.pages.filter((item) => fits(item.site.key, item.kinds.names));
      const folders = results.isFiltered ? [] : ranked(index.folders, query);
      results.show([...folders, ...ranked(pages, query)], progress, (item) => pageResult(item, excerpts(item, query)));
    });
  }

  /** Hides what does not fit in the rows of a folder, and tells how many entries are left. */
  function filterRows(rows, results) {
    const fits = results.filter();
    let total = 0;
    for (const row of rows) {
      let count = 0;
      for (const entry of row.querySelectorAll(".entry")) {
        entry.hidden = !fits(row.dataset.site, entry.dataset.kinds.split(" "));
        count += !entry.hidden;
      }
      row.hidden = results.isFiltered && !count;
      const counter = row.querySelector(".row-count");
      if (counter) counter.textContent = t("n_pages", count);
      total += count;
    }
    return total;
  }

  /** A folder that is all on this page is filtered in place. Of any other, all rows are loaded first. */
  function folderView(results, listing, { whole, folder }) {
    let rows;
    return () => {
      if (whole !== undefined) return results.count(filterRows(listing.querySelectorAll(".row"), results));
      if (!results.isFiltered) return;
      const markup = need(folder.replace(/\.html$/, ""));
      if (!markup) return results.show([], { isLoading: true });
      // The build rendered these rows from the same templates as the page, so crawled text in them is escaped.
      rows ??= [...element("template", { innerHTML: markup.join("") }).content.querySelectorAll(".row")];
      results.count(filterRows(rows, results));
      results.draw(rows.filter((row) => !row.hidden), (row) => row, {}, "div");
    };
  }

  /** A site's pages, or a category's, are drawn anew from the index. */
  function pagesView(results, { site, pattern }) {
    const wanted = pattern?.split(" ") ?? [];
    const inScope = (page) =>
      (!site || page.site.key === site) && wanted.every((name, at) => name === "*" || name === page.kinds.names[at]);
    return () => {
      if (!results.isFiltered) return;
      if (!needIndex()) return results.show([], { isLoading: true });
      const parts = partsOfSite(site ?? results.site).filter((part) => !part.hasText);
      const progress = needParts(parts, results.steps);
      const fits = results.filter();
      results.show(index.pages.filter((page) => inScope(page) && fits(page.site.key, page.kinds.names)), progress);
    };
  }

  function listView() {
    const area = document.querySelector("#page");
    if (!area.querySelector(".filters")) return;
    const results = new Results(area, "");
    const listing = area.querySelector(".listing");
    const scope = results.form.dataset;
    const draw = scope.folder ? folderView(results, listing, scope) : pagesView(results, scope);
    views.push(() => {
      listing.hidden = scope.whole === undefined && results.isFiltered;
      results.box.hidden = !listing.hidden;
      draw();
      if (!results.isFiltered) results.tally.textContent = "";
    });
  }

  function start(strings) {
    text = strings;
    searchView();
    listView();
    document.addEventListener("click", save);
    refresh();
  }

  return { start, receive: (name, value) => received.set(name, value) };
})();
