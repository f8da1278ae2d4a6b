import { InputError, quote, suggest } from "@crowdfarm/common";
import type { CastClip, CastMember } from "../solver.ts";

/** One of the layer's clips, by its alias or its name, or else one of the character's own. `field` names who asks. */
export function clipNamed({ name: character, model, clips, named }: CastMember, name: string, field: string): CastClip {
  const own = model.clips.map((clip, index): CastClip => ({ index, clip, gait: clip.gait, weight: 1 }));
  const found =
    named.get(name) ??
    clips.find(({ alias }) => alias === name) ??
    [...clips, ...own].find(({ clip }) => clip.name === name) ??
    [...clips, ...own].find(({ clip }) => clip.name.toLowerCase() === name.toLowerCase());
  if (found) return found;
  const known = [...clips.flatMap(({ alias }) => alias ?? []), ...model.clips.map((clip) => clip.name)];
  throw new InputError(
    `${field}: ${quote(character)} has no clip ${quote(name)}. For an alias, list it in the layer's clips too. ${suggest(name, known)}`,
  );
}
