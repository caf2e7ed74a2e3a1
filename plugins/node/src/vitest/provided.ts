// What vitest's main process hands to its workers.

import type {} from "vitest";

import type { ServerInfo } from "../server.js";

declare module "vitest" {
  interface ProvidedContext {
    /** The run's server, or why it didn't start. */
    wireproof?: { server: ServerInfo } | { error: string };
  }
}
