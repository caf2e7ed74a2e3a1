// @ts-check
// For the stand-in client: the part of JSONPath that the places in wire.json use.

/** @typedef {{ name?: string, quoted?: string, index?: string, test?: string }} Step */

const STEP = /\.(?<name>\w+)|\['(?<quoted>[^']*)'\]|\[(?<index>\d+)\]|\[\?(?<test>[^\]]*)\]|\.\*|\[\*\]/g;
const COMPARISON = /^\s*(@[\w.]*)\s*(?:([!=]=)\s*(.+?))?\s*$/;

/** @type {(oneOrMany: any) => any[]} */
export const listed = (oneOrMany) => [oneOrMany ?? []].flat();

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @type {(place: string) => Step[]} */
function steps(place) {
  const found = [...place.matchAll(STEP)];
  if (found.map(([text]) => text).join("") !== place.slice(1)) {
    throw new Error(`the stand-in client can't read the place ${place}`);
  }
  return found.map(({ groups }) => groups ?? {});
}

/**
 * Every value at one place or several.
 * @type {(places: string | string[] | undefined, root: any) => any[]}
 */
export function find(places, root) {
  return listed(places).flatMap((place) =>
    steps(place).reduce((nodes, step) => nodes.flatMap((node) => select(step, node)), [root]),
  );
}

/** @type {(step: Step, node: any) => any[]} */
function select({ quoted, name = quoted, index, test }, node) {
  if (name) return isTable(node) && Object.hasOwn(node, name) ? [node[name]] : [];
  if (index) return Array.isArray(node) ? node.slice(Number(index), Number(index) + 1) : [];
  const children = typeof node === "object" && node !== null ? Object.values(node) : [];
  return children.filter((child) => !test || passes(test, child));
}

/** @type {(test: string, node: any) => boolean} */
function passes(test, node) {
  return test.split("||").some((either) => either.split("&&").every((part) => compare(part, node)));
}

/** @type {(comparison: string, node: any) => boolean} */
function compare(comparison, node) {
  const [, place, operator, literal] = COMPARISON.exec(comparison) ?? [];
  if (!place) throw new Error(`the stand-in client can't read the filter ${comparison}`);
  const found = find(place, node);
  if (!literal) return found.length > 0;
  return found.includes(JSON.parse(literal.replaceAll("'", '"'))) === (operator === "==");
}

/**
 * Sets the member at a place made of names.
 * @type {(place: string, root: any, value: unknown) => void}
 */
export function put(place, root, value) {
  const names = steps(place).map(({ name, quoted }) => name ?? quoted ?? "");
  const last = names.pop() ?? "";
  names.reduce((node, name) => (node[name] ??= {}), root)[last] = value;
}
