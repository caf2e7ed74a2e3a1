import type { ServerInfo } from "./server.js";

/** A variable that is `undefined` is removed. */
type Variables = Readonly<Record<string, string | undefined>>;

/** Sets these variables in `process.env`, and returns a function that puts back what was there. */
export function setEnvironment(variables: Variables): () => void {
  const before = Object.fromEntries(Object.keys(variables).map((name) => [name, process.env[name]]));
  assign(variables);
  return () => assign(before);
}

/** What a test file has outside its tests, so that even a client made at import talks to this server. */
export function fileEnvironment({ env, guard, unset }: ServerInfo): Variables {
  return { ...Object.fromEntries(unset.map((name) => [name, undefined])), ...env, ...guard };
}

function assign(variables: Variables): void {
  for (const [name, value] of Object.entries(variables)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
}
