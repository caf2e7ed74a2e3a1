import assert from "node:assert/strict";
import { cpSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";

import { BINARY, LAUNCHER, answers, fails, folder, passes, start } from "./support.mjs";

/** The package without a binary, and a PATH on which its own launcher stands twice: as npm and as pnpm put it there. */
function barePackage() {
  const [root, linked, shimmed] = [folder(), folder(), folder()];
  cpSync("node_modules/wireproof", root, { recursive: true, filter: (path) => !path.endsWith("binaries") });
  symlinkSync(`${root}/dist/bin.js`, `${linked}/wireproof`);
  writeFileSync(`${shimmed}/wireproof`, `#!/bin/sh\nexec node "${root}/dist/bin.js" "$@"\n`, { mode: 0o755 });
  return { command: [process.execPath, `${root}/dist/bin.js`, "--version"], PATH: `${linked}:${shimmed}` };
}

test("the carried binary has the package's version", async () => {
  const { version, dependencies } = JSON.parse(readFileSync("node_modules/wireproof/package.json", "utf8"));
  assert.equal(await passes([LAUNCHER, "--version"]), `wireproof ${version}\n`);
  assert.equal(dependencies, undefined);
});

test("WIREPROOF comes before the carried binary, which comes before PATH", async () => {
  const other = `${folder()}/wireproof`;
  writeFileSync(other, '#!/bin/sh\necho "other: $1"\n', { mode: 0o755 });
  const PATH = `${dirname(other)}:${process.env.PATH}`;
  assert.equal(await passes([LAUNCHER, "a b"], { env: { WIREPROOF: other } }), "other: a b\n");
  assert.equal(await passes([LAUNCHER, "a b"], { env: { WIREPROOF: "wireproof", PATH } }), "other: a b\n");
  assert.match(await passes([LAUNCHER, "--version"], { env: { PATH } }), /^wireproof \d/);
});

test("a WIREPROOF that is no binary is an error", async () => {
  for (const WIREPROOF of [`${folder()}/missing`, folder(), LAUNCHER]) {
    assert.match(await fails([LAUNCHER], { env: { WIREPROOF } }), /^error: WIREPROOF is ".*or unset it/);
  }
});

test("PATH is searched past the package's own launchers", async () => {
  const { command, PATH } = barePackage();
  assert.match(await passes(command, { env: { PATH: `${PATH}:${dirname(BINARY)}` } }), /^wireproof \d/);
  assert.match(await fails(command, { env: { PATH } }), /^error: There is no wireproof binary.*set WIREPROOF/);
});

test("the exit code passes through", async () => {
  const { code } = await start([LAUNCHER, "serve", "openai", "--", process.execPath, "-e", "process.exit(7)"]).done;
  assert.equal(code, 7);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} reaches the binary`, async () => {
    const server = start([LAUNCHER, "serve", "openai", "--json"]);
    const { origin } = JSON.parse((await server.next(/\{.*\n/))[0]);
    server.child.kill(signal);
    await server.done;
    assert.equal(await answers(origin), false);
  });
}
