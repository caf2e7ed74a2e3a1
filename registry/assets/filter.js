// Filters the matrix, and keeps the filters in the address so that a view can be linked to.
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const form = /** @type {HTMLFormElement} */ (byId("filters"));
const search = /** @type {HTMLInputElement} */ (form.elements.namedItem("q"));
const clear = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const selects = [...form.querySelectorAll("select")];
const fields = [search, ...selects];
const rows = [.../** @type {HTMLTableElement} */ (byId("matrix")).tBodies[0].rows].map((row) => ({
  row,
  text: row.cells[0].textContent.toLowerCase(),
}));

function show() {
  const words = search.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { row, text } of rows) {
    const chosen = selects.every(({ name, value }) => !value || row.dataset[name]?.split(" ").includes(value));
    row.hidden = !(chosen && words.every((word) => text.includes(word)));
    if (!row.hidden) shown += 1;
  }
  byId("shown").textContent = `Showing ${shown} of ${rows.length}`;
  byId("nothing").hidden = shown > 0;
  clear.hidden = fields.every(({ value }) => !value);
}

function changed() {
  show();
  const address = new URL(location.href);
  const filled = fields.filter(({ value }) => value).map(({ name, value }) => [name, value]);
  address.search = new URLSearchParams(filled).toString();
  history.replaceState(null, "", address);
}

const asked = new URLSearchParams(location.search);
for (const field of fields) field.value = asked.get(field.name) ?? "";
for (const select of selects) select.selectedIndex = Math.max(select.selectedIndex, 0);

form.addEventListener("input", changed);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are cleared after the event.
form.addEventListener("reset", () => setTimeout(changed));
form.hidden = false;
show();
