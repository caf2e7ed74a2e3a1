// Filters the matrix, and keeps the filters in the address so that a view can be linked to.
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const form = /** @type {HTMLFormElement} */ (byId("filters"));
const clear = /** @type {HTMLButtonElement} */ (form.querySelector("button"));
const selects = [...form.querySelectorAll("select")];
const fields = [...form.querySelectorAll("input"), ...selects];
const packages = [.../** @type {HTMLTableElement} */ (byId("matrix")).tBodies].map((rows) => ({
  rows,
  link: /** @type {HTMLAnchorElement} */ (rows.querySelector("a")),
  // What its wire lacks is left out: "no usage" must not be found by "usage".
  text: [rows.dataset.keywords, ...[...rows.querySelectorAll("th a, .tag, .about")].map((part) => part.textContent)]
    .join(" ")
    .toLowerCase(),
  verdicts: [.../** @type {NodeListOf<HTMLElement>} */ (rows.querySelectorAll("[data-capability]"))].map((cell) => cell.dataset),
}));

/** The worst of some values. A filter's options go from the best to the worst.
 * @param {string} name @param {(string | undefined)[]} values */
function worst(name, values) {
  const options = selects.find((select) => select.name === name)?.options ?? [];
  return [...options].findLast((option) => values.includes(option.value))?.value;
}

/** @param {(typeof packages)[number]} listed @param {Record<string, string>} asked */
function matches({ rows, text, verdicts: all }, asked) {
  const verdicts = all.filter(({ capability }) => !asked.capability || capability === asked.capability);
  // A package that can't be read has a verdict as a whole, and none on a capability.
  const statuses = all.length ? verdicts.map(({ status }) => status) : [rows.dataset.status];
  const capabilityOfCase = form.querySelector("optgroup:has(:checked)")?.getAttribute("label");
  /** @param {DOMStringMap[]} some @param {string} name */
  const allHave = (some, name) => some.length > 0 && some.every((own) => own[name]?.split(" ").includes(asked[name]));
  return (
    asked.q.toLowerCase().split(/\s+/).every((word) => text.includes(word)) &&
    (!asked.capability || verdicts.length > 0) &&
    (!asked.status || worst("status", statuses) === asked.status) &&
    (!asked.evidence || worst("evidence", verdicts.map(({ evidence }) => evidence)) === asked.evidence) &&
    (!asked.level || allHave(verdicts, "level")) &&
    (!asked.case || allHave(all.filter(({ capability }) => capability === capabilityOfCase), "case")) &&
    (!asked.required || rows.dataset.required === asked.required)
  );
}

function query() {
  return new URLSearchParams(fields.filter(({ value }) => value).map(({ name, value }) => [name, value])).toString();
}

function show() {
  const asked = Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  const search = query();
  for (const listed of packages) {
    listed.rows.hidden = !matches(listed, asked);
    // The package's page hands them back through its own link to the index.
    listed.link.search = search;
  }
  const shown = packages.filter(({ rows }) => !rows.hidden).length;
  byId("shown").textContent = `Showing ${shown} of ${packages.length}`;
  byId("nothing").hidden = shown > 0;
  clear.hidden = !search;
}

function writeAddress() {
  show();
  const address = new URL(location.href);
  address.search = query();
  history.replaceState(null, "", address);
}

function readAddress() {
  const asked = new URLSearchParams(location.search);
  for (const field of fields) field.value = asked.get(field.name) ?? "";
  for (const select of selects) select.selectedIndex = Math.max(select.selectedIndex, 0);
  show();
}

form.addEventListener("input", writeAddress);
form.addEventListener("submit", (event) => event.preventDefault());
// The fields are cleared after the event.
form.addEventListener("reset", () => setTimeout(writeAddress));
// Back and Forward change the address without loading the page.
addEventListener("popstate", readAddress);
form.hidden = false;
readAddress();
