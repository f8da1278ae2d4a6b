// The contract between the farm and the work that it runs. Types only.

/** An immutable blob, named by its content. */
export interface BlobRef {
  sha256: string;
  bytes: number;
}

/** What a finished job leaves: blobs by name. Names are any text, and their order is not kept. */
export type Outputs = Record<string, BlobRef>;

/** One job of a run's graph. A graph is a list of these in which every job comes after its inputs. */
export interface GraphJob {
  /** Unique in its graph, and any text. It is in no key, so two names may stand for one job. */
  name: string;
  stage: string;
  /** Of all the code that shapes the job's outputs. `2 with THING` names something that only some workers have. */
  version: string;
  /** JSON that holds only what the job uses. The order of its keys is not kept. */
  params: unknown;
  /** Changes the key and nothing else, which makes the job run again, and all that follows from it. */
  salt?: string;
  /** From the role that the stage knows an input by, to the name of the job that makes it. */
  inputs: Record<string, string>;
  /** The most that the job is expected to need. */
  memoryMb: number;
  /** Its process is killed when it grows past this. */
  memoryCapMb?: number;
  /** For each attempt. */
  timeoutSeconds?: number;
  /** Only workers with this tag take the job. */
  tag?: string;
}

/** All that a running job can see and do. */
export interface JobContext<Params = unknown> {
  params: Params;
  /** Each input's outputs, by role. */
  inputs: Record<string, Outputs>;
  /** Verified against its name. */
  read(sha256: string): Promise<Uint8Array>;
  write(bytes: Uint8Array): Promise<BlobRef>;
  /** Adds a line to the attempt's log. */
  log(line: string): void;
  /** The path of a folder that the job may create. It is removed however the job ends. */
  scratch: string;
  /** The worker's own configuration, which is in no key. */
  settings?: unknown;
}

/** Code that a worker has. It runs only the jobs that ask for just this. */
export type StageVersion = Pick<GraphJob, "stage" | "version">;

/** Runs one job, in a child process. Throws `InputError` for a fault of the input. */
export type RunJob = (stage: string, context: JobContext) => Promise<Outputs>;
