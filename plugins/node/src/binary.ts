// Finds the wireproof program.

import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const SYSTEM = `${process.platform}-${process.arch}`;
const SUFFIX = process.platform === "win32" ? ".exe" : "";
const LARGEST_SHIM = 16 * 1024;

/** The path of the program: `WIREPROOF`, else the one this package carries, else the first on `PATH`. */
export function findBinary(): string {
  const named = process.env.WIREPROOF;
  if (named) {
    const found = (basename(named) === named ? onPath(named) : [resolve(named)]).find(isProgram);
    if (found) return found;
    throw new Error(
      `WIREPROOF is "${named}", which is missing, not executable, or only the npm package's launcher. ` +
        "Set it to the path of the wireproof binary, or unset it.",
    );
  }
  const carried = fileURLToPath(new URL(`../binaries/${SYSTEM}/wireproof${SUFFIX}`, import.meta.url));
  const found = existsSync(carried) ? carried : onPath("wireproof").find(isProgram);
  if (found) return found;
  throw new Error(
    `There is no wireproof binary: this package carries none for ${SYSTEM}, and none is on PATH. ` +
      "Install the package for this system, put the binary on PATH, or set WIREPROOF to its path.",
  );
}

function onPath(name: string): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, name.endsWith(SUFFIX) ? name : name + SUFFIX));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile() && !isLauncher(path);
  } catch {
    return false;
  }
}

/** Package managers put our own bin.js on PATH as `wireproof`: npm by a link, and pnpm by a script that names it. */
function isLauncher(path: string): boolean {
  const script = statSync(path).size < LARGEST_SHIM ? readFileSync(path, "utf8") : "";
  return [realpathSync(path), script].some((text) => /dist[\\/]bin\.js/.test(text));
}
