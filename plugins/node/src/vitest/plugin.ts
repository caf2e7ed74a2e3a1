// wireproof for vitest's config file. It is apart from test.ts, since a config file may not import "vitest".

import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vitest/config";
import type { Vitest } from "vitest/node";

import { ServerForRuns } from "./runs.js";

/**
 * Starts `wireproof serve` with these arguments for each run, unless an outer `wireproof serve … --` has. Paths in them
 * are relative to the config file.
 *
 * @example export default defineConfig({ plugins: [wireproof(["openai", "anthropic", "--strict"])] });
 */
export function wireproof(args: readonly string[] = []): Plugin {
  return {
    name: "wireproof",
    config(config) {
      // First, since the project's own setup files may make clients.
      const setup = fileURLToPath(new URL("setup.js", import.meta.url));
      config.test = { ...config.test, setupFiles: [setup, config.test?.setupFiles ?? []].flat() };
    },
    configureVitest({ vitest, project }) {
      const { configFile, root } = project.vite.config;
      const cwd = configFile ? dirname(configFile) : root;
      serverFor(vitest, args, cwd).projects.push(project);
    },
  };
}

/** Projects that extend one config share a server. Apart, each would take the others' recordings for unused. */
function serverFor(vitest: Vitest, args: readonly string[], cwd: string): ServerForRuns {
  const { reporters } = vitest.config;
  const key = JSON.stringify([cwd, args]);
  const shared = reporters.find((other): other is ServerForRuns => other instanceof ServerForRuns && other.key === key);
  if (shared) return shared;

  const server = new ServerForRuns(vitest, args, cwd, key);
  reporters.push(server);
  for (const file of repliesFiles(args)) {
    const path = resolve(cwd, file).replaceAll("\\", "/");
    vitest.config.forceRerunTriggers.push(path);
    if (vitest.config.watch) vitest.vite.watcher.add(path);
  }
  return server;
}

function repliesFiles(args: readonly string[]): string[] {
  return args.flatMap((arg, index) =>
    args[index - 1] === "--replies" ? arg : (/^--replies=(.+)/.exec(arg)?.[1] ?? []),
  );
}
