import type { Param } from "@crowdfarm/spec";
import type * as api from "@crowdfarm/spec/api";
import { ApiError } from "./errors.ts";
import { postSubmission, type SubmitOptions, type Submitted } from "./submission.ts";
import type { Transport } from "./transport.ts";

/** Rigs or library assets. Where a `show` is given, its own come before the studio's. */
export class Repository<Draft, Version> {
  readonly #http: Transport;
  readonly #root: string;

  constructor(http: Transport, root: "rigs" | "library") {
    this.#http = http;
    this.#root = root;
  }

  /** Makes a new version, which can never be changed. */
  publish(draft: Draft, { bless }: { bless?: boolean } = {}): Promise<Version> {
    return this.#http.post([this.#root], draft, { query: { bless } });
  }

  list(show?: string): Promise<api.Entry[]> {
    return this.#http.everyPage([this.#root], { show });
  }

  get(name: string, show?: string): Promise<api.Entry> {
    return this.#http.json([this.#root, name], { query: { show } });
  }

  /** The highest first. */
  versions(name: string, show?: string): Promise<Version[]> {
    return this.#http.everyPage([this.#root, name, "versions"], { show });
  }

  version(name: string, version: number, show?: string): Promise<Version> {
    return this.#http.json([this.#root, name, "versions", String(version)], { query: { show } });
  }

  /** Makes a version the one that shots follow. It runs nothing. */
  bless(name: string, version: number, show?: string): Promise<api.Entry> {
    return this.#http.post([this.#root, name, "bless"], { version, show });
  }

  /** Runs every shot that matches on one version. */
  redistribute<Dry extends boolean = false>(
    name: string,
    request: api.RedistributeRequest = {},
    options?: SubmitOptions<Dry>,
  ): Submitted<Dry, api.BatchPlan, api.Batch> {
    return postSubmission(this.#http, [this.#root, name, "redistribute"], request, options);
  }
}

export class Rigs extends Repository<unknown, api.RigVersion> {
  readonly #http: Transport;

  constructor(http: Transport) {
    super(http, "rigs");
    this.#http = http;
  }

  /** What a version declares, by default the blessed one. Nothing if there is none, which a submission will say. */
  async params(name: string, version?: number, show?: string): Promise<Record<string, Param>> {
    try {
      const number = version ?? (await this.get(name, show)).blessed;
      return number === null ? {} : ((await this.version(name, number, show)).params as Record<string, Param>);
    } catch (error) {
      if (error instanceof ApiError && error.problem.status === 404) return {};
      throw error;
    }
  }

  diff(name: string, from: number, to: number, show?: string): Promise<api.Diff> {
    return this.#http.json(["rigs", name, "diff"], { query: { from, to, show } });
  }

  /** Puts the rig on a shot, and submits it. */
  deploy<Dry extends boolean = false>(
    name: string,
    request: api.DeployRequest,
    options?: SubmitOptions<Dry>,
  ): Submitted<Dry, api.Plan, api.Run> {
    return postSubmission(this.#http, ["rigs", name, "deploy"], request, options);
  }
}
