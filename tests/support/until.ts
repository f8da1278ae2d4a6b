import { setTimeout as sleep } from "node:timers/promises";

/** This only ends a hang. */
const LIMIT_MS = 180_000;

/**
 * Waits until `check` returns something truthy, and returns that. A check that speaks for itself needs no `what`.
 * Unlike Vitest's, it works in a benchmark too.
 */
export async function until(what, check = what, { everyMs = 25 } = {}) {
  const deadline = Date.now() + LIMIT_MS;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(everyMs);
  }
}
