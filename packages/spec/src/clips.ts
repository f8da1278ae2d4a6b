import type { ModelSummary } from "@crowdfarm/importers/summary";
import { labelSchema, nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";

const alias = z.union(
  [
    labelSchema.transform((name) => ({ name, speed: undefined })),
    z.strictObject({ name: labelSchema.optional(), speed: z.number().min(0).max(1000).optional() }),
  ],
  { error: "must be a clip's name, or { name, speed }" },
);

/** A character's `clips`. */
export const clipsSchema = z.record(nameSchema, alias).default({});

/** A clip by the name that its file gives it, with the ground speed that the spec states for it, if any. */
export interface ClipChoice {
  name: string;
  speed?: number;
}

/** What a layer means by a clip's name: an alias, or else the file's own name. */
export function findClip(
  aliases: z.infer<typeof clipsSchema>,
  file: ModelSummary,
  name: string,
): ClipChoice | undefined {
  const alias = Object.hasOwn(aliases, name) ? aliases[name] : undefined;
  const found = findOwnClip(file, alias?.name ?? name);
  return found === undefined ? undefined : { name: found, speed: alias?.speed };
}

/** Letter case counts only where it tells two clips apart, so one list of clips can serve a mixed cast. */
export function findOwnClip(file: ModelSummary, name: string): string | undefined {
  const matches = file.clips.map((clip) => clip.name).filter((own) => own.toLowerCase() === name.toLowerCase());
  return matches.length === 1 ? matches[0] : matches.find((own) => own === name);
}
