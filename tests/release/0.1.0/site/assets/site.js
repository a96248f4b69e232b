// Search and filters. search/start.js calls `webdir.start`, and each part of the index calls `webdir.add`.
// They are scripts because a page opened from file:// may load nothing else.
"use strict";

window.webdir = (() => {
  const root = document.body.dataset.root;
  const STEP = 50;
  const views = [];
  let text, parts;

  // ---- Text

  const t = (key, n) => ((n === 1 && text[`${key}_one`]) || text[key]).replace("{n}", n?.toLocaleString("en"));

  /** Without the differences that nobody means: case, width, accents, katakana for hiragana, and punctuation. */
  function plain(words) {
    if (!/[^\0-\x7f]/.test(words)) return words.toLowerCase().replace(/[^a-z\d+#]+/g, " ");
    return words
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .normalize("NFC")
      .toLowerCase()
      .replace(/[ァ-ヶ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) - 0x60))
      .replace(/[^\p{L}\p{M}\p{N}+#]+/gu, " ");
  }

  /** Names as "| one name | another |", in which a word's start and a whole name are easy to find. */
  function haystack(names) {
    const closedUp = (name) => plain(name).replace(/([ぁ-鿿]) (?=[ぁ-鿿])/g, "$1").trim();
    return `| ${names.map(closedUp).join(" | ")} |`;
  }

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  // ---- The index

  const index = { sites: [], folders: [], pages: [], kinds: [], requested: false, arrived: 0, failed: false };

  function load() {
    if (!index.requested) request(0);
    index.requested = true;
  }

  /** One part at a time, so that results show and keys are answered while the rest arrives. */
  function request(part) {
    const onload = () => part + 1 < parts && setTimeout(request, 0, part + 1);
    const onerror = () => {
      index.failed = true;
      refresh();
    };
    document.head.append(element("script", { src: `${root}search/${part}.js`, onload, onerror }));
  }

  function add(part) {
    for (const [key, name, id, origin] of part.sites ?? []) {
      index.sites.push({ key, name, origin, words: haystack([name, id]) });
    }
    for (const names of part.kinds ?? []) {
      const labels = names.filter(Boolean).map((name) => text[`category_${name}`] ?? name);
      index.kinds.push({ names, labels, words: haystack(labels) });
    }
    for (const [path, title, synonyms, parent, count] of part.folders ?? []) {
      const above = index.folders[parent];
      index.folders.push({ path, title, above, count, words: haystack([title, ...synonyms]) });
    }
    for (const [url, title, site, kinds, labels = [], folders = [], kind] of part.pages) {
      index.pages.push({
        url,
        title,
        kind,
        site: index.sites[site],
        kinds: index.kinds[kinds],
        folders: folders.map((number) => index.folders[number]),
        words: haystack([title, ...labels]),
      });
    }
    index.arrived++;
    refresh();
  }

  /** 0 unless every term is found. A whole name beats a word's start, which beats its middle and what is around it. */
  function score(item, { terms, starts, whole }) {
    let total = 0;
    for (let i = 0; i < terms.length; i++) {
      const term = terms[i];
      if (item.words.includes(term)) total += item.words.includes(starts[i]) ? 4 : 2;
      else if (!item.site) return 0;
      else if (item.folders.some((folder) => folder.words.includes(term))) total += 2;
      else if (item.site.words.includes(term) || item.kinds.words.includes(starts[i])) total += 1;
      else return 0;
    }
    return total + (item.words.includes(whole) ? 4 : 0) + (item.folders?.length ? 2 : 0);
  }

  /** Best first, and otherwise in the order given. Scores are few, so this needs no sort of the items. */
  function ranked(items, query) {
    const terms = plain(query).split(" ").filter(Boolean);
    const sought = { terms, starts: terms.map((term) => ` ${term}`), whole: haystack([query]) };
    const byScore = [];
    for (const item of terms.length ? items : []) {
      const points = score(item, sought);
      if (points) (byScore[points] ??= []).push(item);
    }
    return byScore.reverse().flat();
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

  function pageResult(page) {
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
    );
  }

  function address(url) {
    let shown = url.replace(/^https?:\/\/(www\.)?|\/$/g, "");
    try {
      const decoded = decodeURI(shown);
      if (!/\p{C}/u.test(decoded)) shown = decoded;
    } catch {
      // Its escapes are not UTF-8, so they stay.
    }
    return shown.length > 90 ? `${shown.slice(0, 89)}…` : shown;
  }

  /** Adds results to a list a step at a time. */
  function showResults(box, items) {
    const list = element("ul");
    const more = element("button", { type: "button", onclick: () => extend().querySelector("a").focus() }, text.show_more);
    function extend() {
      const next = items.slice(list.children.length, list.children.length + STEP);
      const rows = next.map((item) => (item.site ? pageResult(item) : folderResult(item)));
      list.append(...rows);
      more.hidden = list.children.length >= items.length;
      return rows[0];
    }
    extend();
    box.replaceChildren(list, more);
  }

  // ---- Views: a form of filters, with the results beneath it

  const asked = (name) => new URLSearchParams(location.search).get(name) ?? "";

  /** The address holds what was typed and chosen, so that Back and a bookmark return to it. */
  function remember(control, name) {
    control.value = asked(name);
    if (control.selectedIndex < 0) control.value = "";
    let timer;
    control.addEventListener("input", () => {
      refresh();
      clearTimeout(timer);
      timer = setTimeout(save, 300); // browsers limit how often a page may change its address
    });
    document.addEventListener("click", save);
    function save() {
      const url = new URL(location.href);
      if (control.value) url.searchParams.set(name, control.value);
      else url.searchParams.delete(name);
      if (url.href !== location.href) history.replaceState(null, "", url);
    }
  }

  /** A long list of sites is not on every page. It comes with the index, as a visitor reaches for it. */
  function fillLater(select, chosen) {
    const standIn = chosen ? select.appendChild(new Option(text.loading, chosen)) : null;
    let isFilled = false;
    if (chosen) load();
    for (const event of ["pointerenter", "focus"]) select.addEventListener(event, load);
    views.push(() => {
      if (isFilled || !index.sites.length) return;
      isFilled = true;
      const { value } = select;
      standIn?.remove();
      select.append(...index.sites.map(({ key, name }) => new Option(name, key, false, key === value)));
    });
  }

  function filtersIn(area, prefix) {
    const form = area.querySelector(".filters");
    if (!form) return null;
    const { site, category } = form.elements;
    if (site?.length === 1) fillLater(site, asked(`${prefix}site`));
    for (const select of form.elements) remember(select, prefix + select.name);
    const [tally, box] = [area.querySelector(".tally"), area.querySelector(".found")];
    return {
      scope: form.dataset,
      tally,
      box,
      isSet: () => Boolean(site?.value || category.value),
      test() {
        const [key, name] = [site?.value, category.value];
        return (itsKey, itsNames) => (!key || key === itsKey) && (!name || itsNames.includes(name));
      },
      count: (n) => (tally.textContent = n ? t("n_results", n) : text.no_results),
      show(items) {
        load();
        this.count(items.length);
        const state = index.failed ? text.load_failed : index.arrived < parts ? text.loading : "";
        if (state) tally.textContent = items.length ? `${tally.textContent} · ${state}` : state;
        // More of the index must not take the list away from under a visitor who has moved into it.
        if (!box.contains(document.activeElement)) showResults(box, items);
      },
    };
  }

  function searchView() {
    const [form, page, area] = [".search", "#page", "#search"].map((selector) => document.querySelector(selector));
    const input = form.elements.q;
    const filters = filtersIn(area, "q-");
    const links = () => [input, ...filters.box.querySelectorAll(".title")];
    remember(input, "q");
    input.addEventListener("focus", load);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!area.hidden) links()[1]?.focus();
    });
    document.addEventListener("keydown", (event) => {
      if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
      const at = area.hidden ? -1 : links().indexOf(event.target);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (event.key === "/" && !event.target.matches("input, select, textarea")) input.focus();
      else if (step && at >= 0) links()[at + step]?.focus();
      else if (event.key === "Escape" && !area.hidden) {
        input.value = "";
        input.focus();
        input.dispatchEvent(new Event("input"));
      } else return;
      event.preventDefault();
    });
    views.push(() => {
      const query = input.value.trim();
      area.hidden = !query;
      page.hidden = Boolean(query);
      if (!query) return;
      const fits = filters.test();
      const pages = index.pages.filter((item) => fits(item.site.key, item.kinds.names));
      filters.show([...(filters.isSet() ? [] : ranked(index.folders, query)), ...ranked(pages, query)]);
    });
  }

  /** A list that is all on this page is filtered in place. Any other is drawn anew from the index. */
  function listView() {
    const filters = filtersIn(document.querySelector("#page"), "");
    if (!filters) return;
    const listing = document.querySelector(".listing");
    const { whole, folder, site, pattern } = filters.scope;
    const wanted = pattern?.split(" ") ?? [];
    const inScope = (page) =>
      (!folder || page.folders.some(({ path }) => path === folder)) &&
      (!site || page.site.key === site) &&
      wanted.every((name, at) => name === "*" || name === page.kinds.names[at]);

    function inPlace(fits) {
      for (const row of listing.querySelectorAll(".row")) {
        for (const entry of row.querySelectorAll(".entry")) {
          entry.hidden = !fits(row.dataset.site, entry.dataset.kinds.split(" "));
        }
        row.hidden = filters.isSet() && !row.querySelector(".entry:not([hidden])");
      }
      filters.count(listing.querySelectorAll(".entry:not([hidden])").length);
    }

    views.push(() => {
      const fits = filters.test();
      listing.hidden = whole === undefined && filters.isSet();
      filters.box.hidden = !listing.hidden;
      if (whole !== undefined) inPlace(fits);
      else if (listing.hidden) {
        filters.show(index.pages.filter((page) => inScope(page) && fits(page.site.key, page.kinds.names)));
      }
      if (!filters.isSet()) filters.tally.textContent = "";
    });
  }

  const refresh = () => views.forEach((view) => view());

  function start(given) {
    ({ text, parts } = given);
    searchView();
    listView();
    refresh();
  }

  return { start, add };
})();
