import type * as api from "@crowdfarm/spec/api";
import { postSubmission, type SubmitOptions, type Submitted } from "./submission.ts";
import type { Transport } from "./transport.ts";

/** With `basedOn`, a change is refused unless the shot is at that revision. */
type EditOptions<Dry extends boolean> = SubmitOptions<Dry> & { basedOn?: number };

/** A run's pictures, the agents in them, and the edits that fix those. Pixels count from the top left. */
export class Review {
  readonly #http: Transport;

  constructor(http: Transport) {
    this.#http = http;
  }

  /** Each picture is ready as soon as its own job has ended. */
  frames(runId: string): Promise<api.Frames> {
    return this.#http.json(["runs", runId, "frames"]);
  }

  /** A PNG. */
  picture(runId: string, frame: number, kind: api.PictureKind): Promise<Uint8Array> {
    return this.#http.bytes(["runs", runId, "frames", String(frame), kind]);
  }

  /** A JPEG. */
  thumbnail(runId: string): Promise<Uint8Array> {
    return this.#http.bytes(["runs", runId, "thumbnail"]);
  }

  /** In the order in which the frame's id image numbers them, from 1. */
  async agents(runId: string, frame: number): Promise<api.Agent[]> {
    const route = ["runs", runId, "frames", String(frame), "agents"];
    return (await this.#http.json<{ agents: api.Agent[] }>(route)).agents;
  }

  async pick(runId: string, frame: number, x: number, y: number): Promise<api.Agent | null> {
    const route = ["runs", runId, "frames", String(frame), "pick"];
    return (await this.#http.json<{ agent: api.Agent | null }>(route, { query: { x, y } })).agent;
  }

  select(runId: string, request: api.SelectRequest): Promise<api.Selection> {
    return this.#http.post(["runs", runId, "select"], request);
  }

  /** The run's edits, and how each fared. */
  edits(runId: string): Promise<api.RunEdits> {
    return this.#http.json(["runs", runId, "edits"]);
  }

  edit<Dry extends boolean = false>(
    show: string,
    shot: string,
    request: api.EditRequest,
    options?: EditOptions<Dry>,
  ): Submitted<Dry, api.Plan, api.Run> {
    return postSubmission(this.#http, ["shows", show, "shots", shot, "edits"], request, options);
  }

  /** Takes back the latest change to the shot's edits, or goes back to those of a revision. */
  undo<Dry extends boolean = false>(
    show: string,
    shot: string,
    request: { revision?: number } = {},
    options?: EditOptions<Dry>,
  ): Submitted<Dry, api.Plan, api.Run> {
    return postSubmission(this.#http, ["shows", show, "shots", shot, "edits", "undo"], request, options);
  }

  /** To the other shots that share the simulation. */
  copyEdits<Dry extends boolean = false>(
    show: string,
    shot: string,
    request: api.CopyEditsRequest = {},
    options?: EditOptions<Dry>,
  ): Submitted<Dry, api.BatchPlan, api.Batch> {
    return postSubmission(this.#http, ["shows", show, "shots", shot, "edits", "copy"], request, options);
  }
}
