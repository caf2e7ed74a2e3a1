// @ts-check
// For the stand-in client: the part of JSONPath that the places in wire.json use.

/** @typedef {{ name?: string, quoted?: string, index?: string, test?: string }} Step */
/** @typedef {string | string[] | undefined} Places */
/** @typedef {{ at: string, value: any }} Located */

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
 * Every value at one place or several, each with its position in the document, as text that sorts.
 * @type {(places: Places, root: any) => Located[]}
 */
function locate(places, root) {
  return listed(places).flatMap((place) =>
    steps(place).reduce((nodes, step) => nodes.flatMap((node) => select(step, node)), [{ at: "", value: root }]),
  );
}

/** @type {(places: Places, root: any) => any[]} */
export const find = (places, root) => locate(places, root).map(({ value }) => value);

/**
 * The strings at the places, joined in the document's order.
 * @type {(places: Places, root: any) => string}
 */
export function textAt(places, root) {
  const strings = locate(places, root).filter(({ value }) => typeof value === "string");
  return strings.toSorted((a, b) => (a.at < b.at ? -1 : 1)).reduce((text, { value }) => text + value, "");
}

/** @type {(step: Step, node: Located) => Located[]} */
function select({ name, quoted, index, test }, { at, value }) {
  const wanted = name ?? quoted ?? index;
  return Object.entries(typeof value === "object" ? (value ?? {}) : {}).flatMap(([key, child], position) =>
    (wanted ?? key) === key && (!test || passes(test, child))
      ? [{ at: at + `${position}`.padStart(9), value: child }]
      : [],
  );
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
