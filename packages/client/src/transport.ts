import type { Page, Problem } from "@crowdfarm/spec/api";
import { ApiError, UnreachableError } from "./errors.ts";
import { sleep } from "./sleep.ts";

interface Request {
  query?: Record<string, string | number | boolean | string[] | undefined>;
  headers?: Record<string, string>;
  /** A request with a body is a POST. */
  body?: string | FormData;
  signal?: AbortSignal;
}

/** The most that the service gives at once. */
const PAGE_SIZE = 1000;

/** How many times a request waits out the rate limit, and for how long at most. */
const MOST_WAITS = 5;
const LONGEST_WAIT_SECONDS = 60;

/** HTTP to the routes under /v1, each given as its segments. */
export class Transport {
  readonly #url: string;
  readonly #authorization: Record<string, string>;

  constructor({ url, token }: { url: string; token?: string }) {
    this.#url = url.replace(/\/+$/, "");
    this.#authorization = token ? { authorization: `Bearer ${token}` } : {};
  }

  post<Answer>(route: string[], document: unknown, { query, headers }: Request = {}): Promise<Answer> {
    return this.json(route, {
      query,
      headers: { "content-type": "application/json", ...headers },
      body: JSON.stringify(document),
    });
  }

  async bytes(route: string[], request?: Request): Promise<Uint8Array> {
    const response = await this.#send(route, request);
    return new Uint8Array(await this.#reach(response.arrayBuffer()));
  }

  async *stream(route: string[], request?: Request): AsyncGenerator<Uint8Array> {
    // Safari cannot iterate over a body.
    const reader = (await this.#send(route, request)).body?.getReader();
    if (!reader) return;
    try {
      for (let read = await this.#reach(reader.read()); !read.done; read = await this.#reach(reader.read())) {
        yield read.value;
      }
    } finally {
      // A body that has broken refuses, and needs no closing.
      await reader.cancel().catch(() => {});
    }
  }

  async everyPage<Item>(route: string[], query: Request["query"] = {}): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Item> = await this.json(route, { query: { ...query, cursor, limit: PAGE_SIZE } });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    return items;
  }

  async json<Answer>(route: string[], request?: Request): Promise<Answer> {
    const response = await this.#send(route, request);
    if (!response.headers.get("content-type")?.startsWith("application/json")) {
      throw new Error(`${this.#url} did not answer with JSON. Is it a crowdfarm service?`);
    }
    return JSON.parse(await this.#reach(response.text()));
  }

  async #send(route: string[], { query = {}, headers, body, signal }: Request = {}): Promise<Response> {
    const url = new URL(`${this.#url}/v1/${route.map(encodeURIComponent).join("/")}`);
    for (const [name, value] of Object.entries(query)) {
      for (const one of [value ?? []].flat()) url.searchParams.append(name, String(one));
    }
    const method = body === undefined ? "GET" : "POST";
    for (let waits = 0; ; waits++) {
      const response = await this.#reach(
        fetch(url, { method, headers: { ...this.#authorization, ...headers }, body, signal }),
      );
      if (response.ok) return response;
      const problem = this.#problemOf(response, await this.#reach(response.text()));
      const seconds = Number(response.headers.get("retry-after") ?? Number.NaN);
      if (!(response.status === 429 && seconds <= LONGEST_WAIT_SECONDS && waits < MOST_WAITS))
        throw new ApiError(problem);
      await sleep(Math.max(1, seconds) * 1000, signal);
    }
  }

  /** A proxy in front of the service answers in its own way. */
  #problemOf({ headers, status, statusText }: Response, text: string): Problem {
    if (headers.get("content-type")?.startsWith("application/problem+json")) return { errors: [], ...JSON.parse(text) };
    const detail = `${this.#url} answered ${status} ${statusText}, and not as a crowdfarm service does.`;
    return { type: "about:blank", title: statusText, status, detail, errors: [] };
  }

  #reach<T>(exchange: Promise<T>): Promise<T> {
    return exchange.catch((error: unknown) => {
      throw new UnreachableError(this.#url, error);
    });
  }
}
