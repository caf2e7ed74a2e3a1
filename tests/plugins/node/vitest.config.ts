import { defineConfig } from "vitest/config";
import { wireproof } from "wireproof/vitest/plugin";

const { SERVE_ARGS = "[]", CASES, PROJECTS } = process.env;

export default defineConfig({
  plugins: [wireproof(JSON.parse(SERVE_ARGS))],
  test: {
    include: [`cases/vitest/${CASES}.case.ts`],
    projects: PROJECTS?.split(",").map((name) => ({ extends: true, test: { name } })),
  },
});
