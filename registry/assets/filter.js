// Filters the matrix, and keeps the filters in the address so that a view can be linked to.
"use strict";

const form = document.getElementById("filters");
const fields = [...form.querySelectorAll("input, select")];
const selects = [...form.querySelectorAll("select")];
const rows = [...document.querySelectorAll("#matrix tbody tr")].map((row) => ({
  row,
  text: row.cells[0].textContent.toLowerCase(),
}));

function show() {
  const words = form.elements.q.value.toLowerCase().split(/\s+/);
  let shown = 0;
  for (const { row, text } of rows) {
    const has = ({ name, value }) => !value || row.dataset[name].split(" ").includes(value);
    row.hidden = !(selects.every(has) && words.every((word) => text.includes(word)));
    if (!row.hidden) shown += 1;
  }
  document.getElementById("shown").textContent = `Showing ${shown} of ${rows.length}`;
  document.getElementById("nothing").hidden = shown > 0;
  form.querySelector("button").hidden = fields.every(({ value }) => !value);
}

function changed() {
  show();
  const address = new URL(location.href);
  address.search = new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value]));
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
