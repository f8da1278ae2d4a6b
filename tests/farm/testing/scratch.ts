import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pino } from "pino";
import { afterAll, vi } from "vitest";

export const silent = pino({ level: "silent" });

/** A folder for the calling suite. Call it before the suite's other hooks, so that it is removed after them. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), "crowdfarm-test-"));
  // Under root, PostgreSQL runs as another user.
  chmodSync(folder, 0o755);
  afterAll(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Waits until `check` returns something truthy, and returns that. */
export function until(check) {
  return vi.waitUntil(check, { timeout: 60_000, interval: 10 });
}
