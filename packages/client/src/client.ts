import type * as api from "@crowdfarm/spec/api";
import { Catalogs } from "./catalogs.ts";
import { ApiError } from "./errors.ts";
import { readEvents, type WatchOptions } from "./events.ts";
import { Recipes } from "./recipes.ts";
import { Repository, Rigs } from "./repository.ts";
import { Review } from "./review.ts";
import { postSubmission, type SubmitOptions, type Submitted } from "./submission.ts";
import { Transport } from "./transport.ts";
import { untilEnded, type WaitOptions } from "./waiting.ts";

/** A file and its side files, by relative path. */
export interface Upload {
  main: string;
  files: ReadonlyMap<string, Uint8Array>;
}

export type Control = "cancel" | "retry" | "pause" | "resume" | "approve";

/** Calls the REST API. Throws `ApiError` or `UnreachableError`. */
export class Client {
  readonly #http: Transport;
  readonly review: Review;
  readonly recipes: Recipes;
  readonly rigs: Rigs;
  readonly catalogs: Catalogs;
  readonly library: Repository<api.LibraryRequest, api.LibraryVersion>;

  constructor(service: { url: string; token?: string }) {
    this.#http = new Transport(service);
    this.review = new Review(this.#http);
    this.recipes = new Recipes(this.#http);
    this.rigs = new Rigs(this.#http);
    this.catalogs = new Catalogs(this.#http);
    this.library = new Repository(this.#http, "library");
  }

  /** Whom the service takes the caller for. */
  me(): Promise<api.Identity> {
    return this.#http.json(["me"]);
  }

  uploadAsset({ main, files }: Upload, show?: string): Promise<api.Asset> {
    const body = new FormData();
    const mainFirst = [...files].sort(([a], [b]) => Number(b === main) - Number(a === main));
    for (const [path, bytes] of mainFirst) body.append("file", new Blob([bytes as Uint8Array<ArrayBuffer>]), path);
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

  assetFiles(id: string): Promise<api.AssetListing> {
    return this.#http.json(["assets", id, "files"]);
  }

  /** By its hash, as `assetFiles` gives it. */
  assetFile(id: string, sha256: string): Promise<Uint8Array> {
    return this.#http.bytes(["assets", id, "files", sha256]);
  }

  /** With `basedOn`, it is refused unless the shot is at that revision. 0 asks for a new shot. */
  submit<Dry extends boolean = false>(
    spec: unknown,
    options?: SubmitOptions<Dry> & { basedOn?: number },
  ): Submitted<Dry, api.Plan, api.Run> {
    return postSubmission(this.#http, ["shots"], spec, options);
  }

  shot(show: string, shot: string): Promise<api.ShotStatus> {
    return this.#http.json(["shows", show, "shots", shot]);
  }

  /** By name. */
  shots(show: string): Promise<api.ShotStatus[]> {
    return this.#http.everyPage(["shows", show, "shots"]);
  }

  revision(show: string, shot: string, revision: number): Promise<api.Revision> {
    return this.#http.json(["shows", show, "shots", shot, "revisions", String(revision)]);
  }

  shows(): Promise<api.Show[]> {
    return this.#http.everyPage(["shows"]);
  }

  run(id: string): Promise<api.Run> {
    return this.#http.json(["runs", id]);
  }

  /** Resolves when the run has ended, well or not. */
  waitForRun(id: string, options?: WaitOptions<api.Run>): Promise<api.Run> {
    return untilEnded(() => this.run(id), options);
  }

  runs(query: api.RunsQuery = {}): Promise<api.Page<api.Run> & { asOf: string }> {
    return this.#http.json(["runs"], { query });
  }

  jobs(runId: string): Promise<api.Job[]> {
    return this.#http.everyPage(["runs", runId, "jobs"]);
  }

  job(runId: string, jobId: string): Promise<api.JobHistory> {
    return this.#http.json(["runs", runId, "jobs", jobId]);
  }

  /** What each of a run's jobs needs. */
  graph(runId: string): Promise<api.GraphNode[]> {
    return this.#http.everyPage(["runs", runId, "graph"]);
  }

  /** At those of a run's jobs that were not cached. */
  attempts(runId: string): Promise<api.RunAttempt[]> {
    return this.#http.everyPage(["runs", runId, "attempts"]);
  }

  /** Ends when the service closes the stream. To go on, pass the last `asOf` as `changedSince`. */
  events(query: api.EventsQuery = {}, options?: WatchOptions) {
    return readEvents(this.#http, query, options);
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

  /** A succeeded run as a job for another farm, or one of its layers as CSV. */
  export(runId: string, { format, ...query }: api.ExportRequest): AsyncGenerator<Uint8Array> {
    return this.#http.stream(["runs", runId, "exports", format], { query });
  }

  control(runId: string, control: Control): Promise<api.Run> {
    return this.#http.post(["runs", runId, control], {});
  }

  setPriority(runId: string, priority: number): Promise<api.Run> {
    return this.#http.post(["runs", runId, "priority"], { priority });
  }

  rerun(
    runId: string,
    stages: string[],
    { idempotencyKey }: Pick<SubmitOptions, "idempotencyKey"> = {},
  ): Promise<api.Run> {
    return postSubmission(this.#http, ["runs", runId, "rerun"], { stages }, { idempotencyKey });
  }

  /** A spec that is refused does not stop the rest. */
  submitBatch<Dry extends boolean = false>(
    shots: unknown[],
    options?: SubmitOptions<Dry> & Pick<api.BulkRequest, "origins">,
  ): Submitted<Dry, api.BatchPlan, api.Batch> {
    return postSubmission(this.#http, ["batches"], { shots, origins: options?.origins }, options);
  }

  /** Runs a shot with every combination of some parameter values. */
  wedge<Dry extends boolean = false>(
    show: string,
    shot: string,
    request: api.WedgeRequest,
    options?: SubmitOptions<Dry>,
  ): Submitted<Dry, api.BatchPlan, api.Batch> {
    return postSubmission(this.#http, ["shows", show, "shots", shot, "wedge"], request, options);
  }

  batch(id: string): Promise<api.Batch> {
    return this.#http.json(["batches", id]);
  }

  batches(
    query: { show?: string; user?: string; limit?: number; cursor?: string } = {},
  ): Promise<api.Page<api.BatchSummary>> {
    return this.#http.json(["batches"], { query });
  }

  /** Resolves when the batch has ended, well or not. */
  waitForBatch(id: string, options?: WaitOptions<api.Batch>): Promise<api.Batch> {
    return untilEnded(() => this.batch(id), options);
  }

  controlBatch(id: string, control: "cancel" | "retry"): Promise<api.Batch> {
    return this.#http.post(["batches", id, control], {});
  }

  batchReport(id: string): Promise<api.BatchReport> {
    return this.#http.json(["batches", id, "report"]);
  }

  batchFile(id: string, file: "report.csv" | "report.html" | "contact-sheet.png"): Promise<Uint8Array> {
    return this.#http.bytes(["batches", id, file]);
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
