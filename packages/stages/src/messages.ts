// What a job tells its user.
import { InputError, quote, type Warn } from "@crowdfarm/common";
import type { BlobRef, JobContext } from "@crowdfarm/farm/graph";
import { writeData } from "./data.ts";

/** Gathers what a job has to tell the user. It goes to the log at once, and through the output `warnings` to the manifest. */
export function gatherWarnings(context: JobContext): { warn: Warn; write(): Promise<BlobRef> } {
  const warnings = new Set<string>();
  return {
    warn(message) {
      if (!warnings.has(message)) context.log(`warning: ${message}`);
      warnings.add(message);
    },
    write: () => writeData(context, [...warnings]),
  };
}

/** Puts a layer's name before any fault of the user's that its work finds. */
export async function namingLayer<T>({ layer, element }: { layer: string; element?: string }, work: () => Promise<T>) {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const owner = element === undefined ? "" : ` of the element ${quote(element)}`;
    throw new InputError(`the layer ${quote(layer)}${owner}: ${error.message}`);
  }
}
