// Builds a small registry, and uses its site in Chromium, from a server on loopback and from the disk.
//
//   node scripts/browser/site.mjs BINARY [SCREENSHOT_FOLDER]
//
// Run `npm ci` in this folder first. Chromium is $CHROMIUM, or else found on PATH.
// The functions given to `evaluate` run in the page.
/// <reference lib="dom" />
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const MARKUP = `<img src=x onerror="document.title='ran'"> & <b>'bold'`;
const ODD_NAME = "a <b> & #1?";
const TYPES = new Map([[".html", "text/html"], [".css", "text/css"], [".js", "text/javascript"], [".svg", "image/svg+xml"]]);
const VIEWS = { wide: 1280, medium: 800, narrow: 340 };

const [program, screenshots] = process.argv.slice(2);
assert(program, "usage: site.mjs BINARY [SCREENSHOT_FOLDER]");
const binary = path.resolve(program);
const bundled = fileURLToPath(new URL("../../packages", import.meta.url));
const work = fs.mkdtempSync(path.join(os.tmpdir(), "wireproof-site-"));

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((at) => path.join(at, name)));
  return process.env.CHROMIUM ?? paths.find((file) => fs.existsSync(file)) ?? assert.fail("install Chromium, or set CHROMIUM");
}

/** @param {string} file @param {string} text */
function write(file, text) {
  fs.mkdirSync(path.dirname(path.join(work, file)), { recursive: true });
  fs.writeFileSync(path.join(work, file), text);
}

/** @param {string} from @param {string} name @param {(manifest: string) => string} edit */
function copy(from, name, edit = (manifest) => manifest) {
  fs.cpSync(path.join(bundled, from), path.join(work, "all", name), { recursive: true });
  write(`all/${name}/package.toml`, edit(fs.readFileSync(path.join(bundled, from, "package.toml"), "utf8")));
}

function buildSite() {
  for (const name of ["anthropic", "gemini", "ollama", "openai"]) copy(name, name);
  copy("openai", "renamed", (text) => text.replace('level = "strict"', 'level = "standard"'));
  copy("openai", "wrong", (text) => text.replaceAll('equals = "length"', 'equals = "tool_calls"'));
  copy("anthropic", ODD_NAME, (text) => text.replace(/^description = .*/m, `description = ${JSON.stringify(MARKUP)}`));
  write("all/garbled/package.toml", `format = 1\n${JSON.stringify(MARKUP)} = 1\n`);
  fs.cpSync(path.join(bundled, "../adapters/litellm/package.toml"), path.join(work, "all/litellm/package.toml"));
  const run = spawnSync(binary, ["package", "conform", "all/gemini", "ai", "--json"], { cwd: work, encoding: "utf8" });
  const claim = { ...JSON.parse(run.stdout), against: "live", host: MARKUP, ran_at: "2026-03-04T05:06:07Z" };
  write("all/gemini/conformance/live.json", JSON.stringify(claim));
  execFileSync(binary, ["registry", "build", "all", "--out", "site", "--quiet"], { cwd: work });
  return JSON.parse(fs.readFileSync(path.join(work, "site/index.json"), "utf8"));
}

/** @param {Page} page @param {string} base */
async function filters(page, base) {
  const shown = () => page.locator("#matrix tbody tr:visible th a").allTextContents();
  /** @param {string} name @param {string} value */
  const choose = (name, value) => page.locator(`select[name=${name}]`).selectOption(value);
  const clear = async () => {
    await page.getByRole("button", { name: "Clear filters" }).click();
    await page.getByText("Showing 9 of 9").waitFor();
  };
  await page.goto(`${base}index.html`);
  await choose("status", "fails");
  assert.deepEqual(await shown(), ["wrong"]);
  await clear();
  await choose("evidence", "copied");
  assert.deepEqual(await shown(), [ODD_NAME, "renamed", "wrong"]);
  await choose("level", "standard");
  assert.deepEqual(await shown(), [ODD_NAME, "renamed"]);
  await choose("case", "embedding");
  await page.reload();
  assert.deepEqual(await shown(), ["renamed"], "the address keeps the filters");
  await clear();
  await page.getByLabel("Search").fill("messages ANTHRO");
  assert.deepEqual(await shown(), ["anthropic"]);
  await page.getByLabel("Search").fill("no such package");
  assert(await page.getByText("No package matches").isVisible());
  await clear();

  await page.getByRole("link", { name: ODD_NAME }).click();
  assert.equal(await page.locator("h1 bdi").textContent(), ODD_NAME);
  assert.equal(await page.locator(".lead").textContent(), MARKUP);
  assert(await page.getByText("Not proven against its own provider").isVisible());
  await page.locator("nav a").click();
  await page.locator("#matrix").waitFor();
}

/** @param {Page} page @param {string} base @param {{name: string, page: string, badge: string}[]} entries */
async function layout(page, base, entries) {
  for (const file of ["index.html", ...entries.map((entry) => entry.page)]) {
    await page.goto(base + file);
    assert.equal(await page.locator("[onerror]").count(), 0, `${file} took a package's text for markup`);
    assert(await page.evaluate(() => [...document.images].every((image) => image.naturalWidth > 0)), `${file}: badge`);
    for (const [view, width] of Object.entries(VIEWS)) {
      await page.setViewportSize({ width, height: 900 });
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${file} overflows when ${view}`);
      if (screenshots) await page.screenshot({ path: `${screenshots}/${path.parse(file).name}-${view}.png`, fullPage: true });
    }
  }
  for (const { name, badge } of entries) {
    await page.goto(base + badge);
    assert((await page.locator("svg > title").textContent())?.includes(name), `${badge} doesn't parse`);
  }
}

const server = http.createServer((request, response) => {
  const file = path.join(work, "site", new URL(request.url ?? "", "http://localhost").pathname);
  fs.readFile(file, (error, bytes) => {
    const status = error ? (request.url === "/favicon.ico" ? 204 : 404) : 200;
    response.writeHead(status, { "content-type": TYPES.get(path.extname(file)) ?? "text/plain" }).end(bytes);
  });
});
const browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] });
try {
  const index = buildSite();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const served = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  const onDisk = `${pathToFileURL(path.join(work, "site"))}/`;

  /** @type {string[]} */
  const faults = [];
  const page = await browser.newPage();
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => [served, onDisk].some((base) => request.url().startsWith(base)) || faults.push(request.url()));
  await filters(page, served);
  await filters(page, onDisk);
  await layout(page, served, index.packages);
  assert.deepEqual(faults, [], "the site logs no error, and loads nothing from elsewhere");

  const plain = await browser.newPage({ javaScriptEnabled: false, colorScheme: "dark" });
  await plain.goto(`${served}index.html`);
  assert.equal(await plain.locator("#matrix tbody tr:visible").count(), 9);
  assert(await plain.locator("#filters").isHidden(), "filters that can't work aren't shown");
  if (screenshots) await plain.screenshot({ path: `${screenshots}/index-dark-no-script.png`, fullPage: true });
  console.log("The site works in Chromium", browser.version());
} finally {
  await browser.close();
  server.close();
  fs.rmSync(work, { recursive: true });
}
