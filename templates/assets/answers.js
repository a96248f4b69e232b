// Sorts the table of answers, across all its pages. The order is kept in the address, as #sort=ID or #sort=-ID.
"use strict";

(() => {
  const table = document.getElementById("answers");
  const headings = [...table.tHead.rows[0].cells];
  const body = table.tBodies[0];
  const status = document.getElementById("sorted");
  const quotations = document.querySelector("#quotations input");
  const collator = new Intl.Collator(document.documentElement.lang, { numeric: true });
  const { page, pages, size } = table.dataset;
  let everyRow = pages === "1" ? Promise.resolve([...body.rows]) : null;

  // The column of sites has no id, and no question's id is empty.
  const idOf = (heading) => heading.dataset.id ?? "";

  function loadRows() {
    return new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = "rows.js";
      script.onerror = reject;
      script.onload = () => {
        const holder = document.createElement("tbody");
        holder.innerHTML = window.webdirAnswerRows.join("");
        resolve([...holder.rows]);
      };
      document.head.append(script);
    });
  }

  // Empty cells come last in either direction. Prices are compared only within one currency.
  function comparison(heading, direction) {
    const isAmount = ["money", "number"].includes(heading.dataset.type);
    return (row, otherRow) => {
      const one = row.cells[heading.cellIndex].dataset;
      const other = otherRow.cells[heading.cellIndex].dataset;
      if (!one.value || !other.value) return !one.value - !other.value;
      if (!isAmount) return direction * collator.compare(one.value, other.value);
      return collator.compare(one.currency ?? "", other.currency ?? "") || direction * (one.value - other.value);
    };
  }

  async function sortAsAddressed() {
    const order = new URLSearchParams(location.hash.slice(1)).get("sort");
    const heading = headings.find((each) => idOf(each) === order?.replace(/^-/, ""));
    if (!heading) return;
    let rows;
    try {
      everyRow ??= loadRows();
      rows = [...(await everyRow)];
    } catch {
      everyRow = null;
      status.textContent = status.dataset.failed;
      return;
    }
    const isDescending = order.startsWith("-");
    rows.sort(comparison(heading, isDescending ? -1 : 1));
    body.replaceChildren(...rows.slice((page - 1) * size, page * size));
    if (quotations.checked) showQuotations();

    for (const each of headings) each.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    status.textContent = status.dataset.sorted.replace("{name}", () => heading.textContent);
    for (const link of document.querySelectorAll("#page .pager a")) link.hash = location.hash;
  }

  function sortBy(heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? "-" : "";
    const hash = `#sort=${sign}${encodeURIComponent(idOf(heading))}`;
    if (page === "1") {
      history.replaceState(null, "", hash);
      sortAsAddressed();
    } else {
      location.href = `index.html${hash}`;
    }
  }

  function showQuotations() {
    for (const details of body.querySelectorAll("details")) details.open = quotations.checked;
  }

  for (const heading of headings) {
    const button = document.createElement("button");
    button.type = "button";
    button.append(...heading.childNodes);
    button.addEventListener("click", () => sortBy(heading));
    heading.append(button);
  }
  quotations.parentElement.hidden = false;
  quotations.addEventListener("change", showQuotations);
  addEventListener("hashchange", sortAsAddressed);
  sortAsAddressed();
})();
