// What visitors do on the site. The functions given to `evaluate` run in the page.
/// <reference lib="dom" />
import assert from "node:assert/strict";

import { MARKUP, ODD_NAME, PACKAGES } from "./registry.mjs";

/** @typedef {import("playwright-core").Page} Page */

/** @param {Page} page */
const shown = (page) => page.locator("#matrix tbody:visible th a").allTextContents();
/** @param {Page} page @param {string} name @param {string} value */
const choose = (page, name, value) => page.locator(`select[name=${name}]`).selectOption(value);
/** @param {Page} page @param {string} name */
const rowsOf = (page, name) => page.locator("#matrix tbody", { has: page.getByRole("link", { name, exact: true }) });
/** @param {import("playwright-core").Locator} part @param {string[]} texts */
async function says(part, ...texts) {
  const text = await part.innerText();
  for (const wanted of texts) assert(text.includes(wanted), `"${wanted}" isn't in: ${text}`);
}

/** @param {Page} page @param {string} base */
export async function filters(page, base) {
  /** @type {[Record<string, string>, string[]][]} */
  const views = [
    [{ status: "fails" }, ["bad-tools", "library", "wrong"]],
    [{ status: "broken" }, ["garbled", "unstartable"]],
    [{ capability: "tools", status: "fails" }, ["bad-tools", "wrong"]],
    [{ capability: "ai", status: "fails" }, ["library", "wrong"]],
    [{ evidence: "copied" }, [ODD_NAME, "bad-tools", "library", "renamed", "wrong"]],
    [{ evidence: "copied", level: "standard" }, [ODD_NAME, "renamed"]],
    [{ evidence: "copied", level: "standard", case: "embedding" }, ["renamed"]],
    [{ case: "file", required: "met" }, ["anthropic", "gemini", "openai"]],
    [{ q: "messages ANTHRO", required: "met" }, ["anthropic"]],
    [{ q: "claude-haiku" }, [ODD_NAME, "anthropic"]],
    [{ q: "embeddings", required: "met" }, ["gemini", "ollama", "openai", "voyage"]],
    [{ q: "no such package" }, []],
  ];
  await page.goto(`${base}index.html`);
  for (const [{ q, ...chosen }, names] of views) {
    for (const [name, value] of Object.entries(chosen)) await choose(page, name, value);
    if (q) await page.getByLabel("Search").fill(q);
    assert.deepEqual(await shown(page), names, JSON.stringify({ q, ...chosen }));
    await page.reload();
    assert.deepEqual(await shown(page), names, "the address keeps the filters");
    assert.equal(await page.getByText("No package matches").isVisible(), names.length === 0);
    await page.getByRole("button", { name: "Clear filters" }).click();
    await page.getByText(`Showing ${PACKAGES} of ${PACKAGES}`).waitFor();
  }
}

/** @param {Page} page @param {string} base */
export async function comingBack(page, base) {
  await page.goto(`${base}index.html`);
  await choose(page, "status", "broken");
  await page.locator(".lead").getByRole("link", { name: "evidence" }).click();
  await choose(page, "status", "fails");
  await page.goBack();
  await page.getByText("Showing 2 of").waitFor();
  assert.equal(new URL(page.url()).search, "?status=broken");
  await page.goForward();
  await page.getByText("Showing 3 of").waitFor();

  for (const leave of [() => page.locator("nav a").click(), () => page.goBack()]) {
    await page.getByRole("link", { name: "wrong", exact: true }).click();
    await page.locator("#failures").waitFor();
    await leave();
    await page.getByText("Showing 3 of").waitFor();
    assert.equal(await page.locator("select[name=status]").inputValue(), "fails");
  }
}

/** @param {Page} page @param {string} base */
export async function keyboard(page, base) {
  await page.setViewportSize({ width: 1280, height: 480 });
  await page.goto(`${base}index.html`);
  await page.locator("#matrix tbody a").last().focus();
  for (let links = 1; links < PACKAGES; links += 1) {
    await page.keyboard.press("Shift+Tab");
    const isInView = await page.evaluate(() => {
      const { left, top } = /** @type {Element} */ (document.activeElement).getBoundingClientRect();
      return document.activeElement?.contains(document.elementFromPoint(left + 2, top + 2));
    });
    assert(isInView, `the focus is hidden after ${links} steps up`);
  }
  await page.setViewportSize({ width: 1280, height: 900 });
}

/** @param {Page} page @param {string} base */
export async function matrix(page, base) {
  await page.goto(`${base}index.html`);
  await says(page.locator("#required"), "requires standard, authored", `of ${PACKAGES}`);
  await says(rowsOf(page, "renamed"), "Below this registry's requirements", "authored evidence is required");
  await says(rowsOf(page, "openai"), "0 failed", "not applicable");
  assert.equal(await rowsOf(page, "openai").locator(".unmet").count(), 0);
  assert.equal(await rowsOf(page, "openai").locator(".cell.passed").count(), 15, "a cell for each case of each capability");
  await says(rowsOf(page, "bad-tools").locator("[data-capability=tools]"), "doesn't conform");
  await says(rowsOf(page, "drip"), "Its wire has", "no usage");
  await says(rowsOf(page, "gemini").locator("[data-capability=tools]"), "Publisher's claim", "2026-05-06");

  const [first, second, third] = await rowsOf(page, "library").locator("tr").all();
  await says(first, "on openai", "standard");
  await says(second, "on renamed", "Evidence: copied", "Publisher's claim");
  await says(third, "on gemini", "doesn't conform");
  await says(rowsOf(page, "library").locator(".unmet"), "on gemini: it doesn't conform");
  assert.equal(await first.locator(".claim").count(), 0, "a claim is on its own dialect alone");

  await page.goto(`${base}plain/index.html`);
  await says(rowsOf(page, "library"), "not run", "on openai, renamed, gemini");
  assert.equal(await page.locator("#required, .unmet").count(), 0);
}

/** @param {Page} page @param {string} base */
export async function pages(page, base) {
  await page.goto(`${base}index.html`);
  await page.getByRole("link", { name: ODD_NAME }).click();
  assert.equal(await page.locator("h1 bdi").textContent(), ODD_NAME);
  assert.equal(await page.locator(".lead").textContent(), MARKUP);
  await says(page.locator(".readme"), `</pre>${MARKUP}`, "[link](javascript:alert(1))");
  await says(page.locator("main"), "Not proven against its own provider", "Below this registry's requirements");
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download the package" }).click();
  await says(page.locator(".commands").first(), `tar -xzf ./${(await download).suggestedFilename()}`);

  await page.goto(`${base}packages/gemini.html`);
  await says(page.locator("#use"), "wireproof init --package gemini", "gemini-embedding");
  assert.equal(await page.locator("#markdown").innerText(), `[![wireproof](${base}badges/gemini.svg)](${base}packages/gemini.html)`);
  await says(page.locator("#live"), "The publisher's claim", "2026-03-04", MARKUP, "tools conforms", "old.json is not shown");
  assert(!(await page.locator("main").innerText()).includes("2025-01-02"), "a stale claim is shown");

  await page.goto(`${base}packages/ollama.html`);
  await says(page.locator("#cases"), "typed answer recorded", "the publisher's own machine");
  await page.goto(`${base}packages/garbled.html`);
  await says(page.locator(".screen"), "garbled/package.toml:2", "2 | ", "^^^");
  await page.goto(`${base}packages/wrong.html`);
  await says(page.locator("#failures"), "cut_off_when = [", "^^^");
  await page.goto(`${base}packages/library.html`);
  await says(page.locator("#verdicts"), "ai on renamed", "ai on gemini");
  await says(page.locator("#use"), "runs with your rights");
  await page.goto(`${base}badges/library.svg`);
  assert.match((await page.locator("svg > title").textContent()) ?? "", /on gemini; ai doesn't conform/);
}
