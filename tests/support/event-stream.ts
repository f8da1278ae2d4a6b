import { createParser } from "eventsource-parser";
import { expect, vi } from "vitest";

/** Opens a stream of server-sent events, and gathers them as they come. */
export async function openEvents(url, headers = {}) {
  const leave = new AbortController();
  const response = await fetch(url, { headers, signal: leave.signal });
  expect([response.status, response.headers.get("content-type")]).toEqual([200, "text/event-stream"]);
  const events = [];
  const parser = createParser({ onEvent: ({ id, event, data }) => events.push({ id, event, data: JSON.parse(data) }) });
  const read = async () => {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) parser.feed(text);
  };
  return {
    events,
    /** Resolves once the stream has ended or broken. */
    ended: read().catch(() => {}),
    /** Resolves to the first event whose data passes. */
    sees: (passes) => vi.waitUntil(() => events.find(({ data }) => passes(data)), { timeout: 60_000, interval: 10 }),
    close: () => leave.abort(),
  };
}
