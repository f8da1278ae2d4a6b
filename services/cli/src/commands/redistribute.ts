import type { RedistributeRequest } from "@crowdfarm/spec/api";
import { type BatchFlags, makeBatch } from "../batches/make-batch.ts";
import type { Reference } from "../flags.ts";
import type { Kind } from "./entries.ts";

type Flags = BatchFlags & Omit<RedistributeRequest, "version" | "shots"> & { shot?: string[] };

export function redistribute(kind: Kind, { name, version }: Reference, flags: Flags): Promise<void> {
  const { show, sequence, pattern, shot: shots, rig, asset, includePinned } = flags;
  const request = { version, show, sequence, pattern, shots, rig, asset, includePinned };
  return makeBatch(flags, async () => ({
    send: (client, options) => client[kind].redistribute(name, request, options),
  }));
}
