// The editing screen. It adds its controls to the site's own pages, and draws the review queue.
// webdir/editor/controls.py says what the server tells it. Crawled text only ever becomes a text node.
"use strict";

(() => {
  const source = document.getElementById("edit-data");
  const root = source.dataset.root;
  const state = JSON.parse(source.textContent);
  const { strings, page: pagePath, folder: folderInView } = state;
  const sitesPresent = new Set(state.present);
  const queueArea = document.getElementById("edit-queue");

  const t = (key, values = {}) => (strings[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const folderOf = (id) => state.folders.find((folder) => folder.id === id);
  const siteOf = (id) => state.sites.find((site) => site.id === id);
  const linkedBy = (link, things) => things.find((thing) => link?.pathname === root + thing.page);
  const MAX_OPTIONS = 60;
  const percent = (confidence) => t("confidence", { percent: Math.round(confidence * 100) });

  function element(tag, attributes = {}, ...children) {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
      else if (value !== false && value !== undefined) made.setAttribute(name, value === true ? "" : value);
    }
    made.append(...children.filter(Boolean));
    return made;
  }

  function button(label, onclick, attributes = {}) {
    return element("button", { type: "button", class: "edit-button", onclick, ...attributes }, label);
  }

  const outsideLink = (href, text) => element("a", { href, target: "_blank", rel: "noreferrer" }, text);

  // ---- Talking to the server

  async function ask(name, options = {}) {
    const headers = { Accept: "application/json", "Content-Type": "application/json" };
    const response = await fetch(`${root}edit/${name}`, { headers, ...options }).catch(() => null);
    if (!response) throw new Error(t("stopped"));
    const answer = await response.json().catch(() => ({ message: t("failed", { status: response.status }) }));
    if (!response.ok) throw new Error(answer.message, { cause: answer.cause });
    return answer;
  }

  const lookUp = (name, values = {}) => ask(`${name}?${new URLSearchParams(values)}`);

  let isBusy = false;

  function setBusy(value) {
    isBusy = value;
    document.body.classList.toggle("edit-busy", value);
  }

  /** Do an action and show what came of it. `destination` may give another page to go to. */
  async function act(name, values = {}, destination = () => null) {
    if (isBusy) return;
    setBusy(true);
    const before = { ...state };
    try {
      const body = JSON.stringify({ ...values, revision: state.revision });
      Object.assign(state, await ask(name, { method: "POST", body }));
      const undone = t(`did_${before.lastAction}`);
      let message = t(`did_${name}`, { action: undone, output: state.output });
      if (state.revision === before.revision && !["publish", "read_answers_again"].includes(name)) message = t("unchanged");
      if (queueArea) {
        await loadQueue(name === "undo");
        document.querySelector("dialog")?.close();
        drawToolbar(message);
        setBusy(false);
      } else {
        showAnew(message, destination(before));
      }
    } catch (error) {
      setBusy(false);
      showProblem(error);
    }
  }

  let lastControl = "";

  /** The page is rendered by the server, so it is loaded again. The message and the editor's place go along. */
  function showAnew(message, path) {
    const sheet = document.querySelector(".sheet");
    const place = { path: location.pathname, control: lastControl, sheet: sheet && [sheet.scrollLeft, sheet.scrollTop] };
    place.number = all("[data-control]").findIndex((control) => control.dataset.control === lastControl);
    sessionStorage.setItem("webdir-edit", JSON.stringify({ message, place }));
    if (path) location.assign(root + path);
    else location.reload();
  }

  function resume() {
    const { message, place } = JSON.parse(sessionStorage.getItem("webdir-edit") ?? "{}");
    sessionStorage.removeItem("webdir-edit");
    drawToolbar();
    if (!message) return;
    setTimeout(() => drawToolbar(message)); // a screen reader only speaks what changes after loading
    if (place.path !== location.pathname) return;
    if (place.sheet) document.querySelector(".sheet")?.scrollTo(...place.sheet);
    const controls = all("[data-control]");
    const same = controls.find((control) => control.dataset.control === place.control);
    (same ?? controls[place.number])?.focus({ preventScroll: true });
  }

  function showProblem(error) {
    const area = document.querySelector("dialog[open] .edit-problem") ?? problemArea;
    area.replaceChildren(element("span", {}, error.message));
    if (["file_changed", "newer_crawl", "not_there"].includes(error.cause)) {
      area.append(button(t("reload"), () => location.reload()));
    }
    drawToolbar();
  }

  // ---- The toolbar

  const problemArea = element("p", { class: "edit-problem", role: "alert" });
  const statusArea = element("p", { class: "edit-status", role: "status" });
  const reviewLink = element("a", { href: `${root}edit/review.html`, "aria-current": Boolean(queueArea) && "page" });
  const warningsButton = button("", showWarnings);
  const undoButton = button(t("undo"), () => act("undo"), { "aria-keyshortcuts": "Control+Z" });
  const publishButton = button(t("publish"), confirmPublishing, { class: "edit-button primary" });

  function drawToolbar(message) {
    if (message) problemArea.replaceChildren();
    const standing = state.isPublished ? t("is_published") : t("is_draft", { file: state.file });
    statusArea.replaceChildren(...(message ? [element("strong", {}, message), " "] : []), element("span", {}, standing));
    reviewLink.replaceChildren(t("review"), " ", element("span", { class: "edit-count" }, String(state.toReview)));
    warningsButton.textContent = t("warnings", { n: state.warnings.length });
    warningsButton.hidden = !state.warnings.length;
    undoButton.disabled = !state.lastAction;
    undoButton.title = state.lastAction ? t(`did_${state.lastAction}`) : "";
  }

  function showWarnings() {
    const list = element("ul", { class: "edit-reasons" }, ...state.warnings.map((text) => element("li", {}, text)));
    openDialog(t("warnings_heading"), t("warnings_lede", { file: state.file }), [list]);
  }

  function confirmPublishing() {
    const waiting = state.toReview ? element("p", {}, t("publish_unreviewed", { n: state.toReview })) : null;
    const progress = element("p", { role: "status", class: "edit-hint" });
    openDialog(t("publish"), t("publish_lede", { output: state.output }), [waiting, progress], t("publish"), async () => {
      progress.textContent = t("publishing");
      const buttons = all("dialog button"); // a build cannot be cancelled
      buttons.forEach((each) => { each.disabled = true; });
      await act("publish");
      if (isBusy) return;
      buttons.forEach((each) => { each.disabled = false; });
      progress.textContent = "";
    });
  }

  // ---- Dialogs

  /** `onsubmit` gets the form's values. Without it the dialog only shows something. */
  function openDialog(heading, lede, content, submitLabel, onsubmit, otherButtons = []) {
    document.querySelector("dialog")?.close();
    document.querySelector("dialog")?.remove();
    const buttons = element("div", { class: "edit-buttons" }, ...otherButtons, element("span", { class: "edit-gap" }));
    buttons.append(button(t(onsubmit ? "cancel" : "close"), () => dialog.close()));
    if (onsubmit) buttons.append(element("button", { class: "edit-button primary" }, submitLabel));
    const form = element("form", { autocomplete: "off" }, element("h2", { id: "edit-heading" }, heading));
    if (lede) form.append(element("p", { class: "edit-hint" }, lede));
    form.append(...content.filter(Boolean), element("p", { class: "edit-problem", role: "alert" }), buttons);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      onsubmit?.(Object.fromEntries(new FormData(form)));
    });
    const dialog = element("dialog", { class: "edit-dialog", "aria-labelledby": "edit-heading" }, form);
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
    (form.querySelector("input, textarea, [autofocus]") ?? buttons.lastChild).focus();
    return dialog;
  }

  function field(name, value, { tag = "input", label = name, hint, ...attributes } = {}) {
    const input = element(tag, { name, ...attributes });
    input.value = value;
    return element("label", { class: "edit-field" }, t(`field_${label}`), hint && element("small", {}, hint), input);
  }

  /** Only what the editor has changed becomes a rule. */
  function changed(values, before) {
    return Object.fromEntries(Object.entries(values).filter(([name, value]) => value !== before[name]));
  }

  const isTyping = (event) => event.isComposing || event.keyCode === 229;

  /** A search box over a list. Arrows move through the list while the focus stays in the box. */
  function picker(label, { find, draw, onhighlight = () => {} }) {
    const list = element("ul", { id: "edit-options", class: "edit-options", role: "listbox", "aria-label": label });
    const tally = element("p", { class: "edit-hint", role: "status" });
    const input = element("input", {
      type: "text", role: "combobox", placeholder: label, "aria-label": label, "aria-controls": list.id,
      "aria-expanded": "true", "aria-autocomplete": "list", spellcheck: "false",
    });
    let items = [];
    let at = 0;
    let searching = Promise.resolve();

    function highlight(number) {
      at = Math.max(0, Math.min(number, items.length - 1));
      [...list.children].forEach((option, each) => option.setAttribute("aria-selected", each === at));
      list.children[at]?.scrollIntoView({ block: "nearest" });
      if (items.length) input.setAttribute("aria-activedescendant", list.children[at].id);
      else input.removeAttribute("aria-activedescendant");
      onhighlight(items[at]);
    }

    let searched;

    async function search() {
      const query = input.value;
      if (query === searched) return;
      const found = await find(query);
      if (query !== input.value) return;
      searched = query;
      items = found.choices.slice(0, MAX_OPTIONS);
      list.replaceChildren(...items.map((item, number) => {
        const onclick = () => { highlight(number); input.focus(); };
        const ondblclick = () => input.form.requestSubmit();
        return element("li", { id: `edit-option-${number}`, role: "option", onclick, ondblclick }, ...draw(item));
      }));
      tally.textContent = found.count > items.length ? t("first_of", { shown: items.length, n: found.count }) : "";
      if (!items.length) tally.textContent = t("no_match");
      highlight(0);
    }

    // One search runs at a time, so fast typing does not queue one for each letter.
    const startSearch = () => { searching = searching.then(search).catch(showProblem); };
    input.addEventListener("input", startSearch);
    input.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || isTyping(event)) return;
      event.preventDefault();
      highlight(at + step);
    });
    startSearch();
    /** Enter may come before the answer to what was typed. */
    const whenChosen = (use) => async () => {
      await searching;
      if (items[at]) use(items[at]);
    };
    return { box: element("div", { class: "edit-picker" }, input, list, tally), whenChosen };
  }

  function chooseFolder(heading, lede, submitLabel, folders, use) {
    function find(query) {
      const words = query.normalize("NFKC").toLowerCase().split(/\s+/);
      const has = (text) => words.every((word) => text.normalize("NFKC").toLowerCase().includes(word));
      const choices = folders.filter((folder) => has(folder.path));
      choices.sort((one, other) => has(other.name) - has(one.name));
      return { choices, count: choices.length };
    }
    const draw = ({ name, path }) => [element("span", { class: "edit-hint" }, path.slice(0, -name.length)), name];
    const { box, whenChosen } = picker(t("find_folder"), { find, draw });
    openDialog(heading, lede, [box], submitLabel, whenChosen((folder) => use(folder.id)));
  }

  // ---- Entries

  const details = ({ url, site, folder }) => lookUp("entry", { url, site, folder });
  const place = ({ url, site, folder }) => ({ url, site, folder });

  /** Why a page is in a folder, or might be, and what it says. */
  function reading(entry, headingTag = "h3") {
    const parts = [element("p", { class: "edit-hint" }, outsideLink(entry.link, `${entry.address} ↗`))];
    const paths = entry.folders.map((id) => folderOf(id)?.path).join(" · ");
    parts.push(element("p", { class: "edit-hint" }, paths ? t("listed_in", { folders: paths }) : t("listed_nowhere")));
    if (entry.reasons.length) {
      const sureness = entry.confidence !== null && element("small", {}, ` ${percent(entry.confidence)}`);
      parts.push(element(headingTag, {}, t("why_heading"), sureness));
      parts.push(element("ul", { class: "edit-reasons" }, ...entry.reasons.map((text) => element("li", {}, text))));
    }
    const lines = entry.text.map((line) => element("p", { class: line.isHeading && "edit-passage" }, line.text));
    if (!lines.length) lines.push(element("p", { class: "edit-hint" }, t("no_text")));
    parts.push(element("div", { class: "edit-text", tabindex: 0, role: "group", "aria-label": t("page_text") }, ...lines));
    return parts;
  }

  function moveEntry(entry) {
    const others = state.folders.filter((folder) => folder.id !== entry.folder);
    chooseFolder(t("move_heading"), entry.title, t("move_here"), others, (to) => act("move", { ...place(entry), to }));
  }

  function listEntry(entry) {
    const others = state.folders.filter((folder) => folder.id !== entry.folder);
    const heading = t(entry.folder ? "cross_list_heading" : "file_heading");
    chooseFolder(heading, entry.title, t("list_here"), others, (folder) => act("list_page", { ...place(entry), folder }));
  }

  async function wordEntry(entry) {
    const { title, note } = await details(entry);
    const fields = [
      field("title", title, { hint: t("title_hint") }),
      field("note", note, { tag: "textarea", rows: 3, hint: t("note_hint") }),
    ];
    const named = { url: entry.url, site: entry.site };
    const exclude = button(t("exclude"), () => act("exclude", named), { title: t("exclude_hint") });
    const save = (values) => act("word_entry", { ...named, ...changed(values, { title, note }) });
    openDialog(t("word_entry_heading"), entry.url, fields, t("save"), save, [exclude]);
  }

  async function explainEntry(entry) {
    const found = await details(entry);
    openDialog(found.title, "", reading(found));
  }

  // ---- Empty cells

  function fillCell(site, folder, { isEmpty = true } = {}) {
    const cell = { site: site.id, folder: folder.id };
    const beside = element("div", { class: "edit-reading" });
    let highlighted;
    const { box, whenChosen } = picker(t("find_page"), {
      find: (query) => lookUp("choices", { ...cell, query }),
      draw: (entry) => [
        entry.title,
        entry.confidence !== null && element("span", { class: "badge mark" }, t("candidate")),
        entry.isExcluded && element("span", { class: "badge" }, t("is_excluded")),
        entry.kind !== "page" && element("span", { class: "badge" }, t(`kind_${entry.kind}`)),
        element("span", { class: "address" }, entry.address),
      ],
      async onhighlight(entry) {
        highlighted = entry;
        const found = entry && (await details({ ...entry, ...cell }).catch(showProblem));
        if (entry === highlighted) beside.replaceChildren(...(found ? reading(found) : []));
      },
    });
    const others = [button(t("own_link"), () => addLink(site, folder))];
    if (site.lacks.includes(folder.id)) others.unshift(button(t("may_have"), () => act("may_have", cell)));
    else if (isEmpty) others.unshift(button(t("has_none"), () => act("has_none", cell)));
    const use = whenChosen((entry) => act("list_page", { ...cell, url: entry.url }));
    const panes = element("div", { class: "edit-panes" }, box, beside);
    openDialog(t("cell_heading", { site: site.name, folder: folder.name }), "", [panes], t("list_it"), use, others);
  }

  function addLink(site, folder) {
    const fields = [field("url", "", { required: true, inputmode: "url" }), field("title", "", { required: true })];
    const save = (values) => act("add_link", { ...values, site: site.id, folder: folder.id });
    openDialog(t("own_link_heading"), `${folder.path} · ${site.name}`, fields, t("add"), save);
  }

  // ---- Folders, sites, answers and the home page

  function wordFolder(folder) {
    const fields = [
      field("name", folder.name, { required: true }),
      field("description", folder.description, { tag: "textarea", rows: 3 }),
    ];
    const save = (values) => act("word_folder", { folder: folder.id, ...changed(values, folder) });
    openDialog(t("word_folder_heading"), folder.path, fields, t("save"), save);
  }

  function liesIn(folder, outer) {
    return Boolean(folder) && (folder.id === outer.id || liesIn(folderOf(folder.parent), outer));
  }

  function moveFolder(folder) {
    const top = { id: "", name: t("top_level"), path: t("top_level") };
    const targets = [top, ...state.folders.filter((other) => !liesIn(other, folder))];
    const move = (to) => act("move_folder", { folder: folder.id, to });
    const elsewhere = targets.filter((other) => other.id !== folder.parent);
    chooseFolder(t("move_heading"), folder.path, t("move_here"), elsewhere, move);
  }

  function mergeFolder(folder) {
    const others = state.folders.filter((other) => other.id !== folder.id);
    const merge = (to) => act("merge_folder", { folder: folder.id, to }, () => folderOf(to)?.page);
    chooseFolder(t("merge_heading"), t("merge_lede", { folder: folder.name }), t("merge_here"), others, merge);
  }

  function hideFolder(folder) {
    act("hide_folder", { folder: folder.id }, () => folderOf(folder.parent)?.page ?? "index.html");
  }

  function addFolder(parent) {
    const made = (before) => state.folders.find(({ id }) => !before.folders.some((old) => old.id === id))?.page;
    const save = ({ name }) => act("add_folder", { name, parent: parent?.id ?? "" }, made);
    const fields = [field("name", "", { required: true, hint: t("add_folder_hint") })];
    openDialog(t("add_folder_heading"), parent?.path ?? t("top_level"), fields, t("add"), save);
  }

  function orderFolders(parent) {
    const list = element("ol", { class: "edit-order" });
    for (const folder of state.folders.filter((each) => each.parent === (parent?.id ?? ""))) {
      const row = element("li", { "data-id": folder.id }, element("span", {}, folder.name));
      const moves = [
        [t("first"), "first", () => list.prepend(row)],
        ["↑", "up", () => row.previousSibling?.before(row)],
        ["↓", "down", () => row.nextSibling?.after(row)],
      ];
      for (const [sign, name, move] of moves) {
        const label = t(`order_${name}`, { folder: folder.name });
        const control = button(sign, () => { move(); control.focus(); }, { "aria-label": label, title: label });
        row.append(control);
      }
      list.append(row);
    }
    const save = () => act("order_folders", { folders: [...list.children].map((row) => row.dataset.id).join(" ") });
    openDialog(t("order_heading"), parent?.path ?? t("top_level"), [list], t("save"), save);
  }

  function restoreFolders() {
    const row = (text, label, action, folder) =>
      element("li", {}, element("span", {}, text), button(label, () => act(action, { folder: folder.id })));
    const into = (folder) => t("merged_into", { folder: folder.name, into: folderOf(folder.into).name });
    const rows = [
      ...state.hidden.map((folder) => row(folder.name, t("show"), "show_folder", folder)),
      ...state.merged.map((folder) => row(into(folder), t("separate"), "separate_folder", folder)),
    ];
    openDialog(t("restore_heading"), "", [element("ul", { class: "edit-order" }, ...rows)]);
  }

  async function wordSite({ id }) {
    const site = { id, ...(await lookUp("site", { site: id })) };
    const spheres = Object.entries({ "": t("sphere_own"), ...state.spheres, none: t("sphere_none") });
    const select = element("select", { name: "sphere" });
    select.append(...spheres.map(([value, text]) => element("option", { value, selected: value === site.sphere }, text)));
    const fields = [
      field("name", site.name, { hint: t("site_name_hint") }),
      field("description", site.description, { tag: "textarea", rows: 3, placeholder: site.introduction }),
      element("label", { class: "edit-field" }, t("field_sphere"), select),
    ];
    const save = (values) => act("word_site", { site: site.id, ...changed(values, site) });
    openDialog(t("word_site_heading"), site.id, fields, t("save"), save);
  }

  function wordHome() {
    const text = field("text", state.introduction, { tag: "textarea", rows: 6, hint: t("text_hint") });
    openDialog(t("word_home_heading"), "", [text], t("save"), (values) => act("word_home", values));
  }

  function quotation(answer) {
    const context = answer.context && element("small", {}, answer.context);
    const quote = answer.quote && element("blockquote", {}, context, element("p", {}, answer.quote));
    const link = answer.link && outsideLink(answer.link, `${t("answer_source")} ↗`);
    const sureness = answer.confidence !== null && ` ${percent(answer.confidence)}`;
    return element("div", { class: "edit-quotation" }, quote, element("p", { class: "edit-hint" }, link, sureness));
  }

  async function correctAnswer(question, site) {
    const cell = { question, site };
    const { ask: asked, type, answer, rule } = await lookUp("answer", cell);
    const fields = [
      answer && quotation(answer),
      field("value", answer?.value ?? "", { required: true, hint: t(`type_${type}`) }),
      field("url", rule?.url ?? "", { label: "source", inputmode: "url" }),
      field("quote", rule?.quote ?? "", { hint: t("quote_hint") }),
    ];
    const others = [button(t("clear_answer"), () => act("set_answer", { ...cell, value: "" }))];
    if (rule) others.push(button(t("reset_answer"), () => act("reset_answer", cell)));
    const save = (values) => act("set_answer", { ...cell, ...values });
    openDialog(asked, siteOf(site).name, fields, t("save"), save, others);
  }

  // ---- Controls on the site's pages

  /** `subject` tells the control from others of its name, to a screen reader and after the page is loaded again. */
  function control(name, subject, run, label = t(name)) {
    const id = `${name} ${subject}`;
    async function onclick() {
      lastControl = id;
      try {
        await run();
      } catch (error) {
        showProblem(error);
      }
    }
    return button(label, onclick, { class: "edit-control", "data-control": id, "aria-label": `${t(name)}: ${subject}` });
  }

  const controls = (...buttons) => element("span", { class: "edit-controls" }, ...buttons);

  function addEntryControls() {
    for (const item of all(".entry:not(:has(.edit-controls))")) {
      const link = item.querySelector("a.title");
      const key = item.closest("[data-site]")?.dataset.site ?? pagePath.split(".")[1];
      const site = state.sites.find((each) => each.key === key);
      if (!link || !site) continue;
      const entry = { url: link.getAttribute("href"), site: site.id, folder: folderInView, title: link.textContent };
      const subject = `${entry.title} (${site.name})`;
      link.after(controls(
        control("remove", subject, () => act("remove", place(entry))),
        control("move", subject, () => moveEntry(entry)),
        control("cross_list", subject, () => listEntry(entry)),
        control("word_entry", subject, () => wordEntry(entry)),
        control("why", subject, () => explainEntry(entry)),
      ));
    }
  }

  function addFolderControls(folder) {
    const hasSeveral = state.folders.filter((each) => each.parent === folder.id).length > 1;
    headingControls(
      control("word_folder", folder.name, () => wordFolder(folder)),
      control("move", folder.name, () => moveFolder(folder)),
      control("merge", folder.name, () => mergeFolder(folder)),
      control("hide", folder.name, () => hideFolder(folder)),
      control("add_subfolder", folder.name, () => addFolder(folder)),
      hasSeveral && control("order", folder.name, () => orderFolders(folder)),
    );
    for (const row of all(".row[data-site]")) {
      const site = state.sites.find((each) => each.key === row.dataset.site);
      row.querySelector("header")?.append(controls(control("add_page", site.name, () => fillCell(site, folder, { isEmpty: false }))));
    }
    const named = new Set();
    for (const link of all(".absent .names a")) {
      const site = linkedBy(link, state.sites);
      if (!site) continue;
      named.add(site);
      link.after(cellControl(site, folder, site.name));
    }
    // The page does not name every site that it lacks: a new folder names none.
    const others = state.sites.filter((site) => !named.has(site) && !sitesPresent.has(site.id));
    if (others.length) {
      const choose = control("add_site_page", folder.name, () => chooseSite(others, folder));
      document.querySelector(".listing")?.append(element("p", { class: "edit-heading-controls" }, choose));
    }
  }

  function chooseSite(sites, folder) {
    function find(query) {
      const choices = sites.filter((site) => `${site.name} ${site.id}`.toLowerCase().includes(query.toLowerCase()));
      return { choices, count: choices.length };
    }
    const draw = (site) => [site.name, element("span", { class: "address" }, site.id)];
    const { box, whenChosen } = picker(t("find_site"), { find, draw });
    openDialog(t("site_heading"), folder.path, [box], t("next"), whenChosen((site) => fillCell(site, folder)));
  }

  function cellControl(site, folder, subject) {
    const isConfirmed = site.lacks.includes(folder.id);
    const made = control(isConfirmed ? "confirmed_none" : "fill", subject, () => fillCell(site, folder), isConfirmed ? "∅" : "+");
    made.classList.add("edit-cell");
    made.title = made.getAttribute("aria-label");
    return made;
  }

  function addTableControls() {
    document.querySelector("#page .lede")?.append(" ", t("table_hint"));
    const sites = all(".matrix thead a").map((link) => linkedBy(link, state.sites));
    for (const row of all(".matrix tbody tr")) {
      const folder = linkedBy(row.querySelector("th a"), state.folders);
      all("td", row).forEach((cell, column) => {
        if (!folder || !sites[column] || cell.matches(".has, .beneath")) return;
        cell.append(cellControl(sites[column], folder, `${folder.name} (${sites[column].name})`));
      });
    }
  }

  function addAnswerControls() {
    const columns = all("#answers thead [data-id]");
    for (const row of all("#answers tbody tr:not(:has(.edit-controls))")) {
      const site = linkedBy(row.querySelector("th a"), state.sites);
      all("td", row).forEach((cell, column) => {
        const subject = `${columns[column].textContent} (${site.name})`;
        cell.append(controls(control("correct", subject, () => correctAnswer(columns[column].dataset.id, site.id))));
      });
    }
  }

  function addAnswerPageControls() {
    addNowAndLater(addAnswerControls);
    if (!state.refiled) return;
    const again = control("read_again", t("refiled_sites"), () => act("read_answers_again"));
    headingControls(element("span", { class: "edit-hint" }, t("refiled", { n: state.refiled })), again);
  }

  /** For the pages of a site that are named outside any folder. */
  function addFilingControls(links, site) {
    for (const link of links) {
      const entry = { url: link.getAttribute("href"), site: site.id, folder: "", title: link.textContent };
      link.after(controls(control("file", `${entry.title} (${site.name})`, () => listEntry(entry))));
    }
  }

  function headingControls(...buttons) {
    document.querySelector("#page h1")?.after(element("p", { class: "edit-heading-controls" }, ...buttons));
  }

  function addHomeControls() {
    const hasRestorable = state.hidden.length + state.merged.length > 0;
    headingControls(
      control("word_home", t("home"), wordHome),
      control("add_folder", t("top_level"), () => addFolder()),
      control("order", t("top_level"), () => orderFolders()),
      hasRestorable && control("restore", t("home"), restoreFolders),
    );
    for (const row of all(".unfiled .row")) {
      addFilingControls(all(".names a:not(.more)", row), linkedBy(row.querySelector("h3 a"), state.sites));
    }
  }

  function addSiteControls() {
    const site = state.sites.find(({ key }) => pagePath.startsWith(`sites/${key}.`));
    if (site) {
      headingControls(control("word_site", site.name, () => wordSite(site)));
      addFilingControls(all(".menu a, .outline li > a:first-child"), site);
    }
    for (const link of all(".register th > a")) {
      const listed = linkedBy(link, state.sites);
      link.nextElementSibling.after(controls(control("word_site", listed.name, () => wordSite(listed))));
    }
  }

  /** The site's own scripts draw rows anew when they filter or sort. */
  function addNowAndLater(add) {
    add();
    new MutationObserver(add).observe(document.querySelector("main"), { childList: true, subtree: true });
  }

  // ---- The review queue

  let queue = [];
  let rest = { kept: 0, left: 0 };
  let position = 0;
  const identity = (item) => [item.site, item.folder ?? item.question, item.url].join(" ");

  /** After an undo, the item that has come back is the one to look at. */
  async function loadQueue(isUndone) {
    const known = new Set(queue.map(identity));
    const answer = await lookUp("queue");
    if (answer.revision !== state.revision) return location.reload();
    queue = answer.items;
    rest = { kept: answer.kept, left: answer.left };
    const returned = isUndone ? queue.findIndex((item) => !known.has(identity(item))) : -1;
    await drawQueue(returned >= 0 ? returned : position);
  }

  /** What can be said of an item, each with its key. */
  function verdicts(item) {
    if (item.folder) {
      return [
        ["y", t(item.isListed ? "keep" : "list_it"), () => act("list_page", place(item))],
        ["n", t(item.isListed ? "take_out" : "leave_out"), () => act("remove", place(item))],
        ["m", t("elsewhere"), () => moveEntry(item)],
        item.isListed && ["e", t("word_entry"), () => wordEntry(item).catch(showProblem)],
        ["o", t("open_page"), () => open(item.link, "_blank", "noreferrer")],
      ].filter(Boolean);
    }
    const cell = { question: item.question, site: item.site };
    const set = (answer) => () => act("set_answer", { ...cell, value: answer?.value ?? "", url: answer?.url ?? "" });
    const correct = ["m", t("correct"), () => correctAnswer(item.question, item.site).catch(showProblem)];
    if (item.doubt === "source_changed") {
      return [["y", t("keep_mine"), set(item.answer)], ["n", t("take_sites"), () => act("reset_answer", cell)], correct];
    }
    return [["y", t("confirm"), set(item.answer)], ["n", t("clear_answer"), set(null)], correct];
  }

  function answerReading({ answer, sitesOwn, doubt }) {
    const stated = (each) => [element("p", { class: "edit-value" }, each?.value ?? t("no_answer")), each && quotation(each)];
    const own = doubt === "source_changed" ? [element("h3", {}, t("site_now_says")), ...stated(sitesOwn)] : [];
    return [...stated(answer), ...own];
  }

  let lastDrawing = 0;

  async function drawQueue(wanted) {
    position = Math.max(0, Math.min(wanted, queue.length - 1));
    const item = queue[position];
    const drawing = ++lastDrawing;
    if (!item) return queueArea.replaceChildren(element("p", { class: "lede" }, t("queue_empty")));
    const text = item.folder ? reading(await details(item)) : answerReading(item);
    if (drawing !== lastDrawing) return;

    const key = (name) => element("kbd", { "aria-hidden": "true" }, name.toUpperCase());
    const buttons = verdicts(item).map(([name, label, run]) => {
      const made = button(label, run, { "aria-keyshortcuts": name, class: `edit-button${name === "y" ? " primary" : ""}` });
      made.prepend(key(name));
      return made;
    });
    const folder = folderOf(item.folder);
    const question = folder ? t("belongs", { title: item.title, folder: folder.name }) : item.ask;
    const heading = element("h2", { tabindex: -1 }, question);
    const where = element("p", { class: "edit-hint" }, `${siteOf(item.site).name} · `);
    if (folder) where.append(element("a", { href: root + folder.page }, folder.path), " · ");
    where.append(t(`doubt_${item.doubt}_lede`));
    const card = element("section", { class: "edit-reading" }, heading, where);
    card.append(element("div", { class: "edit-buttons" }, ...buttons), ...text.filter(Boolean));

    const rows = queue.map((each, number) => {
      const onclick = () => drawQueue(number).catch(showProblem);
      const row = button(each.title, onclick, { class: "", "aria-current": number === position && "true" });
      const about = [folderOf(each.folder)?.name, siteOf(each.site).name].filter(Boolean).join(" · ");
      const badge = `badge${["new", "dropped", "source_changed"].includes(each.doubt) ? " mark" : ""}`;
      row.append(element("span", { class: badge }, t(`doubt_${each.doubt}`)), element("span", { class: "address" }, about));
      return element("li", {}, row);
    });
    const list = element("ol", { class: "edit-options", "aria-label": t("review") }, ...rows);
    const scrolled = queueArea.querySelector("ol")?.scrollTop ?? 0;
    const accept = rest.kept + rest.left > 0 && button(t("accept_rest"), confirmTheRest);
    const progress = element("p", { class: "edit-hint" }, t("queue_place", { at: position + 1, n: state.toReview }), " · ");
    progress.append(key("j"), key("k"), t("keys_move"), " · ", key("u"), t("undo"));
    const bar = element("div", { class: "edit-buttons" }, progress, element("span", { class: "edit-gap" }), accept);
    queueArea.replaceChildren(bar, element("div", { class: "edit-panes" }, card, list));
    list.scrollTop = scrolled;
    rows[position].scrollIntoView({ block: "nearest", container: "nearest" });
    heading.focus({ preventScroll: true });
    shownItem = item;
  }

  function confirmTheRest() {
    const answers = rest.kept + rest.left < state.toReview && element("p", {}, t("accept_rest_answers"));
    const lede = t("accept_rest_lede", rest);
    openDialog(t("accept_rest"), lede, [answers], t("accept_rest"), () => act("accept_rest"));
  }

  let shownItem;

  /** A verdict only falls on the item that is on the screen. */
  function queueKey(name) {
    const step = { j: 1, k: -1 }[name];
    if (step) return () => drawQueue(position + step).catch(showProblem);
    if (name === "u") return () => state.lastAction && act("undo");
    if (shownItem && shownItem === queue[position]) return verdicts(shownItem).find(([key]) => key === name)?.[2];
  }

  // ---- Start

  document.addEventListener("keydown", (event) => {
    if (isTyping(event) || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.target.matches("input, textarea, select")) return;
    const name = event.key.toLowerCase();
    let run;
    if (event.ctrlKey || event.metaKey) run = name === "z" && !event.shiftKey && state.lastAction && (() => act("undo"));
    else if (queueArea && !isBusy && (!event.repeat || "jk".includes(name))) run = queueKey(name);
    if (!run) return;
    event.preventDefault();
    run();
  });
  // A page that the browser kept for its Back button shows an older draft.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  const tools = element("div", { class: "edit-buttons" }, warningsButton, reviewLink, undoButton, publishButton);
  const toolbar = element("aside", { class: "edit-toolbar", "aria-label": t("toolbar") }, statusArea, tools, problemArea);
  document.body.insertBefore(toolbar, document.querySelector(".masthead") ?? document.body.firstChild);

  if (queueArea) loadQueue(false).catch(showProblem);
  else if (!pagePath.includes("/")) addHomeControls();
  else if (pagePath.startsWith("compare/")) addTableControls();
  else if (pagePath.startsWith("answers/")) addAnswerPageControls();
  else if (pagePath.startsWith("sites/")) addSiteControls();
  else if (folderInView) {
    if (document.body.classList.contains("folder")) addFolderControls(folderOf(folderInView));
    addNowAndLater(addEntryControls);
  }
  resume();
})();
