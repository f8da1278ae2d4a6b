import type * as api from "@crowdfarm/spec/api";
import { ApiError } from "./errors.ts";
import { Transport } from "./transport.ts";

/** A file and its side files, by relative path. */
export interface Upload {
  main: string;
  files: ReadonlyMap<string, Uint8Array>;
}

export interface SubmitOptions {
  priority?: number;
  /** Stages to run again although they are cached. */
  force?: string[];
}

export type Control = "cancel" | "retry" | "pause" | "resume" | "approve";

/** Calls the REST API. Throws `ApiError` or `UnreachableError`. */
export class Client {
  readonly #http: Transport;

  constructor(service: { url: string; token?: string }) {
    this.#http = new Transport(service);
  }

  uploadAsset({ main, files }: Upload, show?: string): Promise<api.Asset> {
    const body = new FormData();
    const mainFirst = [...files].sort(([a], [b]) => Number(b === main) - Number(a === main));
    for (const [path, bytes] of mainFirst) body.append("file", new Blob([bytes]), path);
    return this.#http.json(["assets"], { query: { show }, body });
  }

  /** Undefined if there is none, or none that the show may use. */
  async findAsset(id: string, show?: string): Promise<api.Asset | undefined> {
    try {
      return await this.#http.json(["assets", id], { query: { show } });
    } catch (error) {
      if (error instanceof ApiError && error.problem.status === 404) return undefined;
      throw error;
    }
  }

  /** Safe to repeat with the same key. */
  submit(spec: unknown, idempotencyKey: string, { priority, force }: SubmitOptions = {}): Promise<api.Run> {
    const headers = { "idempotency-key": idempotencyKey };
    return this.#http.post(["shots"], spec, { headers, query: { priority, force: force?.join(",") } });
  }

  plan(spec: unknown, { force }: SubmitOptions = {}): Promise<api.Plan> {
    return this.#http.post(["shots"], spec, { query: { dryRun: true, force: force?.join(",") } });
  }

  shows(): Promise<api.Show[]> {
    return this.#http.everyPage(["shows"]);
  }

  run(id: string): Promise<api.Run> {
    return this.#http.json(["runs", id]);
  }

  runs(query: api.RunsQuery): Promise<api.Page<api.Run>> {
    return this.#http.json(["runs"], { query });
  }

  jobs(runId: string): Promise<api.Job[]> {
    return this.#http.everyPage(["runs", runId, "jobs"]);
  }

  /** The lines after a cursor, or the last so many, or all. `follow` is the cursor for those to come. */
  async log(runId: string, jobId: string, from: { cursor?: string; tail?: number } = {}) {
    const route = ["runs", runId, "jobs", jobId, "logs"];
    let page: api.LogPage = await this.#http.json(route, { query: from.tail ? from : { ...from, limit: 1000 } });
    const lines = page.items;
    while (page.next !== null) {
      page = await this.#http.json(route, { query: { cursor: page.next, limit: 1000 } });
      lines.push(...page.items);
    }
    return { lines, follow: page.follow };
  }

  /** As bytes, since they are part of the output. */
  manifest(runId: string): Promise<Uint8Array> {
    return this.#http.bytes(["runs", runId, "manifest"]);
  }

  file(runId: string, path: string): AsyncGenerator<Uint8Array> {
    return this.#http.stream(["runs", runId, "files", ...path.split("/")]);
  }

  control(runId: string, control: Control): Promise<api.Run> {
    return this.#http.post(["runs", runId, control], {});
  }

  setPriority(runId: string, priority: number): Promise<api.Run> {
    return this.#http.post(["runs", runId, "priority"], { priority });
  }

  /** Safe to repeat with the same key. */
  rerun(runId: string, stages: string[], idempotencyKey: string): Promise<api.Run> {
    return this.#http.post(["runs", runId, "rerun"], { stages }, { headers: { "idempotency-key": idempotencyKey } });
  }

  workers(): Promise<api.Worker[]> {
    return this.#http.everyPage(["workers"]);
  }

  drain(name: string, reason?: string): Promise<api.Worker> {
    return this.#http.post(["workers", name, "drain"], { reason });
  }

  undrain(name: string): Promise<api.Worker> {
    return this.#http.post(["workers", name, "undrain"], {});
  }

  createToken(request: api.TokenRequest): Promise<api.NewToken> {
    return this.#http.post(["tokens"], request);
  }

  tokens(): Promise<api.Token[]> {
    return this.#http.everyPage(["tokens"]);
  }

  revokeToken(id: string): Promise<api.Token> {
    return this.#http.post(["tokens", id, "revoke"], {});
  }

  gc(request: api.GcRequest): Promise<api.GcReport> {
    return this.#http.post(["gc"], request);
  }

  audit(query: api.AuditQuery): Promise<api.Page<api.AuditEntry>> {
    return this.#http.json(["audit"], { query });
  }
}
