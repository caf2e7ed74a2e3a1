import { defineConfig } from "vitest/config";
import { wireproof } from "wireproof/vitest/plugin";

const packages = ["openai", "anthropic", "gemini"];

export default defineConfig({
  plugins: [wireproof([...packages, "--replies", "replies.yaml", "--strict", "--validate", "--guard"])],
});
