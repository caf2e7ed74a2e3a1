// Lays out a registry with every kind of package, and builds its site.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const MARKUP = `<img src=x onerror="document.title='ran'"> & <b>'bold'`;
export const ODD_NAME = "a <b> & #1?";
export const PACKAGES = 13;

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Writes `site` in the folder `work`, and gives its index.
 * @param {string} binary @param {string} work */
export function buildSite(binary, work) {
  /** @param {string} file @param {string} text */
  function write(file, text) {
    fs.mkdirSync(path.dirname(path.join(work, file)), { recursive: true });
    fs.writeFileSync(path.join(work, file), text);
  }
  /** @param {string} name @param {(manifest: string) => string} change */
  const edit = (name, change) => write(`all/${name}/package.toml`, change(fs.readFileSync(path.join(work, "all", name, "package.toml"), "utf8")));
  /** @param {string} from @param {string} name */
  const copy = (from, name) => fs.cpSync(path.join(root, from), path.join(work, "all", name), { recursive: true });
  /** @param {string[]} words */
  const run = (...words) => spawnSync(binary, words, { cwd: work, encoding: "utf8" });
  /** What a publisher could save: an offline report, dressed up as a live one.
   * @param {string} name @param {string} file @param {string[]} words @param {object} [changes] */
  function claim(name, file, words, changes = {}) {
    const report = JSON.parse(run("package", "conform", `all/${name}`, ...words, "--level", "minimum", "--json").stdout);
    const live = { ...report, against: "live", host: MARKUP, ran_at: "2026-03-04T05:06:07Z", ...changes };
    write(`all/${name}/conformance/${file}.json`, JSON.stringify(live));
  }

  for (const name of ["anthropic", "gemini", "ollama", "openai", "voyage"]) copy(`packages/${name}`, name);
  copy("tests/wires/drip", "drip");
  for (const name of ["renamed", "wrong", "bad-tools"]) copy("packages/openai", name);
  copy("packages/anthropic", ODD_NAME);
  edit("wrong", (text) => text.replaceAll('equals = "length"', 'equals = "tool_calls"'));
  edit("bad-tools", (text) => text.replace('tool_call_id = "{id}"', 'tool_call_id = "{name}"'));
  edit(ODD_NAME, (text) => text.replace(/^description = .*/m, `description = ${JSON.stringify(MARKUP)}`));
  write(`all/${ODD_NAME}/README.md`, `# Odd\n</pre>${MARKUP}\n[link](javascript:alert(1))\n`);
  write("all/garbled/package.toml", `format = 1\n${JSON.stringify(MARKUP)} = 1\n`);

  // The starter speaks OpenAI's chat alone, so it passes on a neighbour with that wire, and fails on Gemini's.
  for (const name of ["library", "unstartable"]) {
    execFileSync(binary, ["package", "new", name, "--adapter", "node", "--dialect", "openai", "--quiet"], { cwd: path.join(work, "all") });
  }
  edit("library", (text) => text.replace("[adapter]", '[adapter]\ndialects = ["../renamed", "gemini"]'));
  edit("unstartable", (text) => text.replace(/^command = .*/m, 'command = ["no-such-program"]'));

  claim("gemini", "live", ["ai"]);
  claim("gemini", "tools-live", ["tools"], { ran_at: "2026-05-06T07:08:09Z", host: "https://gemini.example" });
  claim("gemini", "old", ["ai"], { digest: `sha256:${"0".repeat(64)}`, ran_at: "2025-01-02T03:04:05Z" });
  claim("library", "live", ["ai", "--dialect", "renamed"]);

  const flags = ["--level", "standard", "--run-adapters", "--require", "standard,authored", "--quiet"];
  const built = run("registry", "build", "all", "--out", "site", ...flags);
  assert.equal(built.status, 1, `some packages are below the requirements: ${built.stderr}`);

  // A second site, as most are built: it starts no adapter, and requires nothing.
  for (const name of ["library", "renamed"]) fs.cpSync(path.join(work, "all", name), path.join(work, "few", name), { recursive: true });
  assert.equal(run("registry", "build", "few", "--out", "site/plain", "--level", "minimum", "--quiet").status, 0);
  return JSON.parse(fs.readFileSync(path.join(work, "site/index.json"), "utf8"));
}
