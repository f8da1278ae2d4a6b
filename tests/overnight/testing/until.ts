import { setTimeout as sleep } from "node:timers/promises";

/** This only ends a hang. */
const LIMIT_MS = 180_000;

/** Waits until `check` returns something truthy, and returns that. Unlike Vitest's, it works in a benchmark too. */
export async function until(what, check, { everyMs = 50, limitMs = LIMIT_MS } = {}) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(everyMs);
  }
}
