import type * as api from "@crowdfarm/spec/api";
import { postSubmission, type SubmitOptions, type Submitted } from "./submission.ts";
import type { Transport } from "./transport.ts";

/** Builds of characters times clips. Each is a run, which is watched, controlled and fetched as any other. */
export class Catalogs {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  submit<Dry extends boolean = false>(spec: unknown, options?: SubmitOptions<Dry>): Submitted<Dry, api.Plan, api.Run> {
    return postSubmission(this.#http, ["catalogs"], spec, options);
  }

  /** By show and name. */
  list(show?: string): Promise<api.CatalogStatus[]> {
    return this.#http.everyPage(["catalogs"], { show });
  }

  revision(show: string, catalog: string, revision: number): Promise<api.CatalogRevision> {
    return this.#http.json(["shows", show, "catalogs", catalog, "revisions", String(revision)]);
  }

  /** Of a run that has succeeded. */
  inventory(runId: string): Promise<api.Inventory> {
    return this.#http.json(["runs", runId, "inventory"]);
  }

  /** An animated WebP, by a path from the inventory. */
  sheet(runId: string, path: string): Promise<Uint8Array> {
    return this.#http.bytes(["runs", runId, "files", ...path.split("/")]);
  }
}
