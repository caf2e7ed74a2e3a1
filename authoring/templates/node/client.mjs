// @ts-check
// A stand-in for your library, so that the adapter works from the start. It speaks the wire that wire.json
// describes. Delete it, places.mjs, schemas.mjs and wire.json once adapter.mjs calls the real one.

import { readFileSync } from "node:fs";

import { find, isTable, listed, put, textAt } from "./places.mjs";
import { rewrite } from "./schemas.mjs";

/** @import { Call, Result, Usage } from "./protocol.mjs" */
/** @typedef {(body: AsyncIterable<Uint8Array>) => AsyncGenerator<string>} Framing */

const WIRE = JSON.parse(readFileSync(new URL("wire.json", import.meta.url), "utf8"));
// A value's name in a template, or a doubled brace, which stands for one.
const VALUE = /\{(\w+)\}|\{\{|\}\}/g;

/** A call that failed, with the HTTP status and the seconds to wait where they are known. */
export class ClientError extends Error {
  /**
   * @param {string} message
   * @param {number | null} status
   * @param {number | null} retryAfter
   */
  constructor(message, status = null, retryAfter = null) {
    super(message);
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

export class Client {
  /**
   * @param {string} host
   * @param {string | null} key
   */
  constructor(host, key) {
    this.host = host.replace(/\/+$/, "");
    /** @type {Record<string, string>} */
    this.headers = { "content-type": "application/json" };
    if (key && WIRE.credential.scheme === "bearer") this.headers.authorization = `Bearer ${key}`;
    if (key && WIRE.credential.scheme === "header") this.headers[WIRE.credential.header] = key;
  }

  /** @type {(call: Call) => Promise<Result>} */
  async generate(call) {
    const wire = WIRE.generate;
    const response = await this.post(wire, call);
    const body = checked(wire, await response.json());
    const text = typedAnswer(wire, call, [body]) || textAt(wire.answer, body);
    return result(wire, call, [body], { text, usage: usage(wire, response.headers, [body]) });
  }

  /** @type {(call: Call, onPiece: (piece: string) => void) => Promise<Result>} */
  async stream(call, onPiece) {
    const wire = WIRE.stream;
    const { body, headers } = await this.post(wire, call);
    const seen = [];
    let text = "";
    let done = false;
    for await (const data of body ? FRAMINGS[wire.framing](body) : []) {
      if (data === (wire.end_line ?? "[DONE]")) {
        done = true;
        continue;
      }
      // A stream's places address the list of its events.
      const event = checked(wire, [JSON.parse(data)]);
      seen.push(event);
      done ||= marked(wire.done_when, event);
      const piece = textAt(wire.pieces, event);
      text += piece;
      if (piece) onPiece(piece);
    }
    if (!done) throw new ClientError("the stream stopped early");
    if (!text) {
      text = typedAnswer(wire, call, seen);
      if (text) onPiece(text);
    }
    return result(wire, call, seen, { text, usage: usage(wire, headers, seen) });
  }

  /** @type {(call: Call) => Promise<Result>} */
  async embed(call) {
    const [wire, left] = [WIRE.embed, [...(call.texts ?? [])]];
    const vectors = [];
    /** @type {any[]} */
    const counts = [];
    while (left.length) {
      const texts = left.splice(0, wire.most_texts ?? left.length);
      const response = await this.post(wire, { ...call, texts });
      const body = checked(wire, await response.json());
      vectors.push(...vectorsInOrder(wire, body, texts));
      counts.push(...listed(usage(wire, response.headers, [body])));
    }
    const [input, output, cached] = ["input", "output", "cached"].map((name) => sum(counts.map((own) => own[name])));
    return { outcome: "answered", vectors, usage: counts.length ? { input, output, cached } : null };
  }

  /** @type {(wire: any, call: Call) => Promise<Response>} */
  async post(wire, call) {
    const prefixes = listed(WIRE.model_prefixes).filter((prefix) => call.model.startsWith(prefix));
    const model = call.model.slice(Math.max(0, ...prefixes.map((prefix) => prefix.length)));
    const encoded = encodeURIComponent(model);
    const withSlashes = encoded.replace(/%2F|%40|%3A/g, decodeURIComponent);
    const url = this.host + wire.path.replaceAll("{model}", encoded).replaceAll("{+model}", withSlashes);
    const body = JSON.stringify(requestBody(wire, { ...call, model }));
    const headers = { ...this.headers };
    for (const [name, value] of Object.entries(wire.headers)) headers[name] = value.split("{model}").join(model);
    // A redirect would carry the key to another host.
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual" });
    if (response.ok) return response;
    const wait = response.headers.get("retry-after") ?? "";
    throw new ClientError(errorMessage(await response.text()), response.status, /^\d+$/.test(wait) ? Number(wait) : null);
  }
}

/** @type {(wire: any, call: Call) => any} */
function requestBody(wire, call) {
  const how = call.schema ? wire.schema : {};
  const schema = rewrite(call.schema ?? {}, how);
  const demand = how.as === "instructions" && `Answer only with JSON that fits this JSON Schema:\n${JSON.stringify(schema)}`;
  const instructions = demand ? [...listed(call.instructions), demand].join("\n\n") : call.instructions;
  const templates = [wire.body, wire.with, how.with];
  /** @type {{ role: string, content: string }[]} */
  const messages = [...(call.messages ?? [])];
  if (instructions && !namesIn(templates).includes("instructions")) {
    messages.unshift({ role: "system", content: instructions });
  }
  const values = {
    ...call,
    instructions,
    messages: messages.map(({ role, content }) => ({ role: wire.roles?.[role] ?? role, content })),
    prompt: messages.flatMap(({ content }) => content || []).join("\n\n"),
    text: call.texts?.[0],
    max_output: call.max_output ?? wire.default_max_output,
  };
  const body = templates.reduce((made, template) => merge(made, render(template, values)), {});
  if (how.at) put(how.at, body, how.as === "text" ? JSON.stringify(schema) : schema);
  return body;
}

/**
 * The values that a template uses.
 * @type {(template: any) => string[]}
 */
function namesIn(template) {
  if (typeof template === "string") return [...template.matchAll(VALUE)].flatMap(([, name]) => name ?? []);
  const named = template?.each ?? template?.when;
  return named ? [named] : Object.values(template ?? {}).flatMap(namesIn);
}

/**
 * Fills a body template. Undefined stands for an absent value, which is left out.
 * @type {(template: any, values: Record<string, any>) => any}
 */
function render(template, values) {
  const isAbsent = (/** @type {string} */ name) => values[name] == null;
  if (typeof template === "string") {
    if (namesIn(template).some(isAbsent)) return undefined;
    if (/^\{\w+\}$/.test(template)) return values[template.slice(1, -1)];
    return template.replace(VALUE, (found, name) => (name ? values[name] : found[0]));
  }
  if (Array.isArray(template) && template.length) {
    const busy = template.filter((item) => !(namesIn(item).length && namesIn(item).every(isAbsent)));
    const items = busy.map((item) => render(item, values)).filter((item) => item !== undefined);
    return items.length ? items : undefined;
  }
  if (!isTable(template) || !Object.keys(template).length) return template;
  if (template.each) {
    const items = listed(values[template.each]).map((item) => (typeof item === "string" ? { text: item } : item));
    return items.map((item) => render(template.as, { ...values, ...item }));
  }
  if (template.when) return isAbsent(template.when) ? undefined : render(template.as, values);
  const members = Object.entries(template).map(([name, member]) => [name, render(member, values)]);
  const present = members.filter(([, member]) => member !== undefined);
  return present.length ? Object.fromEntries(present) : undefined;
}

/** @type {(body: any, more?: Record<string, any>) => any} */
function merge(body, more = {}) {
  for (const [name, value] of Object.entries(more)) {
    body[name] = isTable(value) && isTable(body[name]) ? merge(body[name], value) : structuredClone(value);
  }
  return body;
}

/** @type {Framing} */
async function* lines(body) {
  const decoder = new TextDecoder();
  let rest = "";
  for await (const chunk of body) {
    const whole = (rest + decoder.decode(chunk, { stream: true })).split(/\r?\n/);
    rest = whole.pop() ?? "";
    yield* whole;
  }
  if (rest) yield rest;
}

/** @type {Record<string, Framing>} */
const FRAMINGS = {
  async *sse(body) {
    const data = [];
    for await (const line of lines(body)) {
      if (line.startsWith("data:")) data.push(line.slice("data:".length).trim());
      else if (!line && data.length) yield data.splice(0).join("\n");
    }
  },

  async *ndjson(body) {
    for await (const line of lines(body)) if (line.trim()) yield line;
  },

  async *"aws-eventstream"(body) {
    const label = ":event-type\x07";
    let rest = Buffer.alloc(0);
    for await (const chunk of body) {
      rest = Buffer.concat([rest, chunk]);
      while (rest.length >= 12 && rest.length >= rest.readUInt32BE(0)) {
        const [size, headersEnd] = [rest.readUInt32BE(0), 12 + rest.readUInt32BE(4)];
        const [headers, payload] = [rest.subarray(12, headersEnd), rest.toString("utf8", headersEnd, size - 4)];
        if (!headers.includes(label)) throw new ClientError(errorMessage(payload));
        const at = headers.indexOf(label) + label.length + 2;
        yield JSON.stringify({
          [headers.toString("utf8", at, at + headers.readUInt16BE(at - 2))]: JSON.parse(payload),
        });
        rest = rest.subarray(size);
      }
    }
  },
};

/** @type {(value: any) => boolean} */
const holds = (value) => Boolean(value) && (typeof value !== "object" || Object.keys(value).length > 0);

/** @type {(marks: any, body: any) => boolean} */
function marked(marks, body) {
  return listed(marks).some(
    (mark) =>
      find(mark.holds, body).some(holds) || find(mark.at, body).some((word) => listed(mark.equals).includes(word)),
  );
}

/** @type {(wire: any, body: any) => any} */
function checked(wire, body) {
  if (marked(wire.failed_when, body)) throw new ClientError(errorMessage(JSON.stringify(listed(body)[0])));
  return body;
}

/** @param {string} text */
function errorMessage(text) {
  try {
    return find(WIRE.error.message, JSON.parse(text)).find((message) => typeof message === "string") ?? text;
  } catch {
    return text;
  }
}

/**
 * The JSON text of a typed answer that has a place of its own.
 * @type {(wire: any, call: Call, bodies: any[]) => string}
 */
function typedAnswer(wire, call, bodies) {
  const parts = call.schema ? bodies.flatMap((body) => find(wire.typed_answer, body)).filter((part) => part !== null) : [];
  return parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join("");
}

/** @type {(wire: any, call: Call, bodies: any[], read: { text: string, usage: Usage | null }) => Result} */
function result(wire, call, bodies, read) {
  if (bodies.some((body) => marked(wire.refused_when, body))) {
    const places = listed(wire.refused_when).flatMap((mark) => listed(mark.holds));
    return { ...read, outcome: "refused", refusal: bodies.map((body) => textAt(places, body)).join("") || null };
  }
  if (bodies.some((body) => marked(wire.cut_off_when, body))) return { ...read, outcome: "over_budget" };
  const word = bodies.flatMap((body) => find(wire.finish?.at, body)).findLast(Boolean);
  if (wire.finish && !word)
    throw new ClientError(`the reply has no finish word: ${errorMessage(JSON.stringify(bodies.at(-1)))}`);
  if (wire.finish && !wire.finish.normal.includes(word)) throw new ClientError(`the reply finished with ${word}`);
  const value = call.schema ? JSON.parse(typedAnswer(wire, call, bodies) || read.text) : undefined;
  return { ...read, outcome: "answered", value };
}

/** @type {(numbers: number[]) => number} */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/** @type {(wire: any, headers: Headers, bodies: any[]) => Usage | null} */
function usage(wire, headers, bodies) {
  const how = wire.usage ?? {};
  const reports = bodies.flatMap((body) => find(how.at, body).filter(Boolean).slice(0, 1));
  /**
   * The numbers in a header, or in the last report that has any.
   * @type {(place: string) => number[]}
   */
  const last = (place) =>
    place.startsWith("header:")
      ? listed(headers.get(place.slice("header:".length))).map(Number)
      : (reports.map((report) => find(place, report).filter(Number.isFinite)).findLast(holds) ?? []);
  const counts = (/** @type {string} */ member) => listed(how[member]).map(last).filter(holds).map(sum);
  const [input, output] = [counts("input"), counts("output")];
  if (!input.length && !output.length) return null;
  return { input: sum(input), output: sum(output), cached: counts("cached_first")[0] ?? sum(counts("cached")) };
}

/** @type {(wire: any, body: any, texts: string[]) => number[][]} */
function vectorsInOrder(wire, body, texts) {
  const found = find(wire.vector, body).map(floats);
  let order = find(wire.index, body);
  if (order.length && order.length < found.length) {
    // A host that writes JSON from protobuf leaves a zero out.
    const dot = wire.index.lastIndexOf(".");
    order = find(wire.index.slice(0, dot), body).map((item) => item[wire.index.slice(dot + 1)] ?? 0);
  }
  const vectors = texts.map((_, index) => found[order.length ? order.indexOf(index) : index]);
  if (found.length !== texts.length || !vectors.every(Boolean)) throw new ClientError("the vectors don't match the texts");
  return vectors;
}

/** @type {(vector: string | number[]) => number[]} */
function floats(vector) {
  if (typeof vector !== "string") return vector;
  const bytes = Buffer.from(vector, "base64");
  return Array.from({ length: bytes.length / 4 }, (_, index) => bytes.readFloatLE(index * 4));
}
