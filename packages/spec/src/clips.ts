import type { ModelSummary } from "@crowdfarm/importers/summary";
import { ROLES } from "@crowdfarm/motion/humanoid";
import { assetSchema, labelSchema, nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";

/** The joints that play humanoid roles, where their names do not tell. */
export const jointMapSchema = z.partialRecord(z.enum(ROLES), labelSchema);

const seconds = z.number().min(0);

const entrySchema = z.strictObject({
  asset: assetSchema.optional(),
  name: labelSchema.optional(),
  trim: z
    .tuple([seconds, seconds])
    .refine(([from, to]) => from <= to, "must not end before it starts")
    .optional(),
  loop: z.boolean().optional(),
  mirror: z.boolean().optional(),
  tolerance: z.number().min(0).max(1).optional(),
  rootMotion: z.enum(["extract", "keep"]).optional(),
  map: jointMapSchema.optional(),
  speed: z.number().min(0).max(1000).optional(),
});

export type ClipEntry = z.infer<typeof entrySchema>;

const alias = z.union([labelSchema.transform((name): ClipEntry => ({ name })), entrySchema], {
  error: "must be a clip's name, or { asset, name, trim, loop, mirror, tolerance, rootMotion, map, speed }",
});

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
  if (alias && isMade(alias)) return { name, speed: alias.speed };
  const found = findOwnClip(file, alias?.name ?? name);
  return found === undefined ? undefined : { name: found, speed: alias?.speed };
}

/** Letter case counts only where it tells two clips apart, so one list of clips can serve a mixed cast. */
function findOwnClip(file: ClipList, name: string): string | undefined {
  const matches = file.clips.map((clip) => clip.name).filter((own) => own.toLowerCase() === name.toLowerCase());
  return matches.length === 1 ? matches[0] : matches.find((own) => own === name);
}

type ClipList = { clips: { name: string }[] };

/** The file's name for the clip that an entry starts from. An asset's only clip need not be named. */
export function sourceClip(file: ClipList, alias: string, { asset, name }: ClipEntry): string | undefined {
  const isOnly = asset !== undefined && name === undefined && file.clips.length === 1;
  return isOnly ? file.clips[0].name : findOwnClip(file, name ?? alias);
}

/** Whether an entry makes a clip of its own, rather than naming one that the character has. */
export function isMade({ name: _name, speed: _speed, ...operations }: ClipEntry): boolean {
  return Object.values(operations).some((value) => value !== undefined && value !== false);
}

export function keptSeconds(duration: number, { trim: [from, to] = [0, duration] }: ClipEntry): number {
  return Math.min(to, duration) - from;
}

/** A clip that is made when its character is prepared. `name` is its file's own, and `as` is the alias. */
export type MadeClip = Omit<ClipEntry, "speed"> & { name: string; as: string };

/** In order of name, and without what only layers use, so that neither prepares a character again. */
export function madeClips(aliases: Record<string, ClipEntry>, fileOf: (asset?: string) => ClipList): MadeClip[] {
  return Object.keys(aliases)
    .sort()
    .filter((as) => isMade(aliases[as]))
    .map((as) => {
      const { speed: _speed, ...entry } = aliases[as];
      return { ...entry, name: sourceClip(fileOf(entry.asset), as, entry) ?? as, as };
    });
}
