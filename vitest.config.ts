import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,services}/*/src/**/*.test.ts", "tests/**/*.test.ts"],
    // These only end a hang: speed is measured by benchmarks.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    maxWorkers: 2,
    // three.js says so of every small file that the importers' tests build.
    onConsoleLog: (line) => !line.includes("Missing min/max properties"),
  },
});
