import type { BlobRef, JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { CheckedShot } from "@crowdfarm/spec";
import { filesIn, type Source } from "../data.ts";
import { imageIn } from "../render/images.ts";

export interface RunData extends Pick<CheckedShot, "shot" | "summaries">, Pick<JobContext, "read"> {
  /** Of those jobs that the run has: their outputs, or null until they have succeeded. */
  outputs(jobs: string[]): Promise<Map<string, Outputs | null>>;
}

/** Some jobs, by role. `isPending` tells a job that has not ended from one that the run lacks. */
export async function sourceOf(run: RunData, jobs: Record<string, string>) {
  const outputs = await run.outputs(Object.values(jobs));
  const ended = Object.entries(jobs).flatMap(([role, job]) => (outputs.get(job) ? [[role, outputs.get(job)]] : []));
  const source: Source = { inputs: Object.fromEntries(ended), read: run.read };
  return { ...source, isPending: (role: string) => outputs.get(jobs[role]) === null };
}

export function fileOf(outputs: Outputs | null | undefined, path: string): BlobRef | undefined {
  return filesIn(outputs ?? {}).find(([own]) => own === path)?.[1];
}

export function renderedImages(outputs: Outputs) {
  return filesIn(outputs).flatMap(([path, blob]) => {
    const image = imageIn(path);
    return image ? { ...image, blob } : [];
  });
}
