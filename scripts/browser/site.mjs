// Builds a small registry, and uses its site in Chromium, from a server on loopback and from the disk.
//
//   node scripts/browser/site.mjs BINARY [SCREENSHOT_FOLDER]
//
// Run `npm ci` in this folder first. Chromium is $CHROMIUM, or else found on PATH.
// The functions given to `evaluate` run in the page.
/// <reference lib="dom" />
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

import { buildSite, PACKAGES } from "./registry.mjs";
import * as visits from "./visits.mjs";

/** @typedef {import("playwright-core").Page} Page */

const TYPES = new Map([[".html", "text/html"], [".css", "text/css"], [".js", "text/javascript"], [".svg", "image/svg+xml"]]);
const VIEWS = { wide: 1280, medium: 800, narrow: 340 };

const [program, screenshots] = process.argv.slice(2);
assert(program, "usage: site.mjs BINARY [SCREENSHOT_FOLDER]");
const binary = path.resolve(program);
const work = fs.mkdtempSync(path.join(os.tmpdir(), "wireproof-site-"));

function findChromium() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) => folders.map((at) => path.join(at, name)));
  return process.env.CHROMIUM ?? paths.find((file) => fs.existsSync(file)) ?? assert.fail("install Chromium, or set CHROMIUM");
}

/** @param {Page} page @param {string} base @param {{name: string, page: string, badge: string}[]} entries */
async function layout(page, base, entries) {
  for (const file of ["index.html", "plain/index.html", "plain/packages/library.html", ...entries.map((entry) => entry.page)]) {
    await page.goto(base + file);
    assert.equal(await page.locator("[onerror]").count(), 0, `${file} took a package's text for markup`);
    assert(await page.evaluate(() => [...document.images].every((image) => image.naturalWidth > 0)), `${file}: badge`);
    await page.evaluate(() => document.querySelectorAll("details.failure, details.level:first-of-type").forEach((own) => own.setAttribute("open", "")));
    for (const [view, width] of Object.entries(VIEWS)) {
      await page.setViewportSize({ width, height: 900 });
      assert(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${file} overflows when ${view}`);
      if (screenshots) await page.screenshot({ path: `${screenshots}/${file.replaceAll("/", "-")}-${view}.png`, fullPage: true });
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
  const index = buildSite(binary, work);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const served = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/`;
  const onDisk = `${pathToFileURL(path.join(work, "site"))}/`;

  /** @type {string[]} */
  const faults = [];
  const page = await browser.newPage();
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => [served, onDisk].some((base) => request.url().startsWith(base)) || faults.push(request.url()));
  for (const base of [served, onDisk]) {
    await visits.filters(page, base);
    await visits.comingBack(page, base);
  }
  await visits.keyboard(page, served);
  await visits.matrix(page, served);
  await visits.pages(page, served);
  await layout(page, served, index.packages);
  assert.deepEqual(faults, [], "the site logs no error, and loads nothing from elsewhere");

  const plain = await browser.newPage({ javaScriptEnabled: false, colorScheme: "dark" });
  await plain.goto(`${served}index.html`);
  assert.equal(await plain.locator("#matrix tbody:visible").count(), PACKAGES);
  assert(await plain.locator("#filters").isHidden(), "filters that can't work aren't shown");
  if (screenshots) await plain.screenshot({ path: `${screenshots}/index-dark-no-script.png`, fullPage: true });
  console.log("The site works in Chromium", browser.version());
} finally {
  await browser.close();
  server.close();
  fs.rmSync(work, { recursive: true });
}
