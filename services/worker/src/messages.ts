// What a worker and its stage processes say to each other. Types only.

import type { Usage } from "@crowdfarm/farm";
import type { Outputs } from "@crowdfarm/farm/graph";
import type { CacheOptions } from "@crowdfarm/storage";

export interface StorageSettings {
  storageUrl: string;
  /** Worth having when storage is across a network. */
  cache?: CacheOptions;
}

export interface Task {
  stage: string;
  params: unknown;
  inputs: Record<string, Outputs>;
}

export type Outcome =
  { outputs: Outputs; usage?: Usage } | { fault: "input" | "machine" | "outage"; error: string; usage?: Usage };

/** The settings come first, then one task at a time. */
export type Request = StorageSettings | Task;

export type Reply = { outcome: Outcome; residentMb: number };
