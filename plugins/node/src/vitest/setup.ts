// Runs before each test file, including those that don't use the fixture.

import { afterAll, inject } from "vitest";

import { fileEnvironment, setEnvironment } from "../environment.js";
import { guardFetch } from "../guard.js";
import "./provided.js";

const provided = inject("wireproof");
if (provided && "error" in provided) throw new Error(provided.error);
if (provided) {
  setEnvironment(fileEnvironment(provided.server));
  afterAll(guardFetch(provided.server));
}
