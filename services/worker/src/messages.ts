// What a worker and its stage processes say to each other. Types only.

import type { Failure, Usage } from "@crowdfarm/farm";
import type { Outputs } from "@crowdfarm/farm/graph";
import type { CacheOptions } from "@crowdfarm/storage";

export interface Setup {
  storageUrl: string;
  /** Worth having when storage is across a network. */
  cache?: CacheOptions;
  /** JSON that every job is given. */
  settings?: unknown;
}

export interface Task {
  stage: string;
  params: unknown;
  inputs: Record<string, Outputs>;
  memoryCapMb: number | null;
}

export type Outcome = { usage?: Usage } & (
  | { outputs: Outputs }
  | { fault: Failure["fault"] | "outage" | "stopped"; error: string }
  /** It is missing or corrupt. */
  | { fault: "blob"; error: string; sha256: string }
);

/** The setup comes first, then one task at a time. */
export type Request = Setup | Task;

export type Reply = { outcome: Outcome; residentMb: number };
