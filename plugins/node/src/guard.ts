// The guard against going live is a proxy that refuses. Node 20's `fetch` ignores proxy variables, and later versions
// read them only at start-up. So `fetch` is wrapped here, to ask the proxy before it leaves.

import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import type { Socket } from "node:net";

import type { ServerInfo } from "./server.js";

/** Guards the global `fetch` if the server's guard is on. Returns a function that undoes it. */
export function guardFetch({ origin, guard }: ServerInfo): () => void {
  if (!guard.HTTPS_PROXY) return () => {};
  const exempt = (guard.NO_PROXY ?? "").split(",");
  const original = globalThis.fetch;

  globalThis.fetch = async (input, init) => {
    const address = typeof input === "object" && "url" in input ? input.url : String(input);
    const url = URL.canParse(address) ? new URL(address) : undefined;
    if (url && leaves(url, exempt) && !(await proxyAllows(origin, url))) {
      throw new Error(
        `wireproof stopped a request to ${url.host}, which would have gone live. ` +
          `Give the client a base URL from wireproof.hosts, or pass --allow-host ${url.hostname}.`,
      );
    }
    return original(input, init);
  };
  return () => {
    globalThis.fetch = original;
  };
}

function leaves(url: URL, exempt: string[]): boolean {
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return url.protocol.startsWith("http") && !exempt.some((name) => host === name || host.endsWith(`.${name}`));
}

/** The server remembers a refusal, so the run fails even if the code under test swallows the error. */
async function proxyAllows(proxy: string, url: URL): Promise<boolean> {
  const path = `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
  const asked = request(proxy, { method: "CONNECT", path, agent: false }).end();
  const [response, socket] = (await once(asked, "connect")) as [IncomingMessage, Socket];
  socket.destroy();
  return response.statusCode === 200;
}
