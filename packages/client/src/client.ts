import type { Asset, Job, LogLine, Page, Plan, Problem, Run, RunsQuery } from "@crowdfarm/spec/api";
import { ApiError, UnreachableError } from "./errors.ts";

/** A file and its side files, by relative path. */
export interface Upload {
  main: string;
  files: ReadonlyMap<string, Uint8Array>;
}

interface Request {
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  /** A request with a body is a POST. */
  body?: string | FormData;
}

const JSON_BODY = { "content-type": "application/json" };

/** The most that the service gives at once. */
const PAGE_SIZE = 1000;

/** Calls the REST API. Throws `ApiError` or `UnreachableError`. */
export class Client {
  readonly #url: string;
  readonly #authorization: Record<string, string>;

  constructor({ url, token }: { url: string; token?: string }) {
    this.#url = url.replace(/\/+$/, "");
    this.#authorization = token ? { authorization: `Bearer ${token}` } : {};
  }

  uploadAsset({ main, files }: Upload, show?: string): Promise<Asset> {
    const body = new FormData();
    const mainFirst = [...files].sort(([a], [b]) => Number(b === main) - Number(a === main));
    for (const [path, bytes] of mainFirst) body.append("file", new Blob([bytes]), path);
    return this.#json(["assets"], { query: { show }, body });
  }

  /** Undefined if there is none, or none that the show may use. */
  async findAsset(id: string, show?: string): Promise<Asset | undefined> {
    try {
      return await this.#json(["assets", id], { query: { show } });
    } catch (error) {
      if (error instanceof ApiError && error.problem.status === 404) return undefined;
      throw error;
    }
  }

  /** Safe to repeat with the same key. */
  submit(spec: unknown, idempotencyKey: string): Promise<Run> {
    const headers = { ...JSON_BODY, "idempotency-key": idempotencyKey };
    return this.#json(["shots"], { headers, body: JSON.stringify(spec) });
  }

  plan(spec: unknown): Promise<Plan> {
    return this.#json(["shots"], { query: { dryRun: true }, headers: JSON_BODY, body: JSON.stringify(spec) });
  }

  run(id: string): Promise<Run> {
    return this.#json(["runs", id]);
  }

  runs(query: RunsQuery): Promise<Page<Run>> {
    return this.#json(["runs"], { query });
  }

  jobs(runId: string): Promise<Job[]> {
    return this.#everyPage(["runs", runId, "jobs"]);
  }

  log(runId: string, jobId: string): Promise<LogLine[]> {
    return this.#everyPage(["runs", runId, "jobs", jobId, "logs"]);
  }

  /** As bytes, since they are part of the output. */
  async manifest(runId: string): Promise<Uint8Array> {
    const response = await this.#send(["runs", runId, "manifest"]);
    return new Uint8Array(await this.#reach(response.arrayBuffer()));
  }

  async *file(runId: string, path: string): AsyncGenerator<Uint8Array> {
    const response = await this.#send(["runs", runId, "files", ...path.split("/")]);
    try {
      yield* response.body ?? [];
    } catch (error) {
      throw new UnreachableError(this.#url, error);
    }
  }

  async #everyPage<Item>(route: string[]): Promise<Item[]> {
    const items: Item[] = [];
    let cursor: string | undefined;
    do {
      const page: Page<Item> = await this.#json(route, { query: { cursor, limit: PAGE_SIZE } });
      items.push(...page.items);
      cursor = page.next ?? undefined;
    } while (cursor !== undefined);
    return items;
  }

  async #json<Answer>(route: string[], request?: Request): Promise<Answer> {
    const response = await this.#send(route, request);
    if (!response.headers.get("content-type")?.startsWith("application/json")) {
      throw new Error(`${this.#url} did not answer with JSON. Is it a crowdfarm service?`);
    }
    return JSON.parse(await this.#reach(response.text()));
  }

  async #send(route: string[], { query = {}, headers, body }: Request = {}): Promise<Response> {
    const url = new URL(`${this.#url}/v1/${route.map(encodeURIComponent).join("/")}`);
    for (const [name, value] of Object.entries(query)) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const method = body === undefined ? "GET" : "POST";
    const response = await this.#reach(fetch(url, { method, headers: { ...this.#authorization, ...headers }, body }));
    if (response.ok) return response;
    throw new ApiError(this.#problemOf(response, await this.#reach(response.text())));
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
