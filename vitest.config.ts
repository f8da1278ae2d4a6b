import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // These only end a hang: speed is measured by benchmarks.
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // Overnight suites spend much of their time waiting for leases and time-outs.
    maxWorkers: mode === "overnight" ? 3 : 2,
    // three.js says so of every small file that the importers' tests build.
    onConsoleLog: (line) => !line.includes("Missing min/max properties"),
    // What takes many processes and waits out real leases is too slow for `npm test`.
    ...(mode === "overnight"
      ? { include: ["tests/overnight/*.test.ts"] }
      : { include: ["{packages,services}/*/src/**/*.test.ts", "tests/**/*.test.ts", "!tests/overnight/**"] }),
  },
}));
