import { defineConfig } from "vitest/config";
import { LongestFirst } from "./tests/support/longest-first.ts";

/** This only ends a hang: speed is measured by benchmarks. */
const LIMIT_MS = 600_000;

export default defineConfig(({ mode }) => ({
  test: {
    testTimeout: LIMIT_MS,
    hookTimeout: LIMIT_MS,
    // Many suites spend much of their time waiting for servers, leases and time-outs.
    maxWorkers: mode === "overnight" ? 5 : 3,
    sequence: { sequencer: LongestFirst },
    // Files share a worker's modules, and with them the stages' finished jobs.
    isolate: false,
    // Vitest compiles only the test files, and Node loads the rest.
    execArgv: ["--import", "./tests/support/load-typescript.mjs"],
    server: { deps: { external: [/(?<!\.test|\/each-file)\.ts$/] } },
    globalSetup: ["tests/farm/testing/bundle-toys.mjs"],
    // Every core is busy, and the judges' idle threads would spin.
    env: { OPENBLAS_NUM_THREADS: "1", PXR_WORK_THREAD_LIMIT: "1", TF_ENV_SETTING_ALERTS_ENABLED: "0" },
    setupFiles: ["tests/support/each-file.ts"],
    // three.js says so of every small file that the importers' tests build.
    onConsoleLog: (line) => !line.includes("Missing min/max properties"),
    // What takes many processes and waits out real leases is too slow for `npm test`.
    ...(mode === "overnight"
      ? { include: ["tests/overnight/*.test.ts"] }
      : { include: ["{packages,services}/*/src/**/*.test.ts", "tests/**/*.test.ts", "!tests/overnight/**"] }),
  },
}));
