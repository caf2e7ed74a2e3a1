// One test's share of the server, whichever runner runs the test.

import { control } from "./control.js";
import type { Call, JournalEntry } from "./journal.js";
import type { Reply } from "./reply.js";
import type { ServerInfo } from "./server.js";

/** A test's own URLs, queue and journal. */
export interface Wireproof {
  /** The base URL for the first package's SDKs. */
  readonly host: string;
  /** The base URL for each package, by its name. */
  readonly hosts: Readonly<Record<string, string>>;
  /** The variables that point SDKs at those URLs, such as `OPENAI_BASE_URL`. */
  readonly env: Readonly<Record<string, string>>;
  /**
   * Queues replies, each to answer one request. A last argument `{ package }` keeps them for that package.
   *
   * @example await wireproof.queue({ error: { status: 503 } }, { text: "Paris" });
   */
  queue(...replies: Reply[]): Promise<void>;
  queue(...replies: [...Reply[], { package: string }]): Promise<void>;
  /** This test's requests as they were sent, oldest first. */
  requests<Body = unknown>(): Promise<JournalEntry<Body>[]>;
  /** What the provider would have read from them, in one form for every wire. */
  calls(): Promise<Call[]>;
  /** Forgets the queue, the journal and the place among the recordings. */
  reset(): Promise<void>;
}

export interface Fixture {
  wireproof: Wireproof;
  /** Clears up, and rejects if the server saw a reason to fail the test. */
  end(): Promise<void>;
}

const NO_REQUESTS =
  "No request came to this test's URLs. A client made outside the test, or from process.env in a concurrent test, " +
  "doesn't have them: make it in the test, with a base URL from wireproof.hosts.";

/** The fixture for the test of this name, which also names its folder of recordings. */
export async function beginTest(server: ServerInfo, name: string): Promise<Fixture> {
  // Through UTF-8, since encodeURIComponent throws on half of a surrogate pair, which a shortened title can have.
  const base = `${server.origin}/_test/${encodeURIComponent(Buffer.from(name).toString())}`;
  const wireproof = handle(server, base);
  // A retry has the same name as the attempt before it.
  await wireproof.reset();

  async function end(): Promise<void> {
    const { faults, unused } = await control<{ faults: string[]; unused: string[] }>("GET", base, "status");
    const misdirected = unused.length > 0 && (await wireproof.requests()).length === 0;
    await wireproof.reset();

    const problems = [...faults];
    if (server.strict) problems.push(...unused.map((reply) => `a queued reply was never used: ${reply}`));
    if (misdirected && server.strict) problems.push(NO_REQUESTS);
    if (misdirected && !server.strict) console.warn(`wireproof: ${name}: replies were queued. ${NO_REQUESTS}`);
    if (problems.length > 0) throw new Error(`wireproof: ${problems.join("\n")}`);
  }
  return { wireproof, end };
}

function handle(server: ServerInfo, base: string): Wireproof {
  const own = (url: string) => (url.startsWith(server.origin) ? base + url.slice(server.origin.length) : url);
  const allOwn = (urls: Record<string, string>) =>
    Object.fromEntries(Object.entries(urls).map(([name, url]) => [name, own(url)]));
  const requests = async <Body>() =>
    (await control<{ requests: JournalEntry<Body>[] }>("GET", base, "requests")).requests;

  return {
    host: own(server.host),
    hosts: allOwn(server.hosts),
    env: allOwn(server.env),
    async queue(...replies: (Reply | { package: string })[]) {
      const last = replies.at(-1);
      const isOption = last && "package" in last && Object.keys(last).length === 1;
      if (!isOption) return void (await control("POST", base, "queue", replies));
      if (!Object.hasOwn(server.hosts, last.package)) {
        throw new Error(
          `wireproof doesn't serve "${last.package}"; name one of: ${Object.keys(server.hosts).join(", ")}`,
        );
      }
      await control("POST", `${base}/_for/${last.package}`, "queue", replies.slice(0, -1));
    },
    requests,
    calls: async () => (await requests()).flatMap((request) => request.call ?? []),
    reset: async () => void (await control("POST", base, "reset")),
  };
}
