import { gaitAtSpeed } from "@crowdfarm/character";
import { InputError, quote } from "@crowdfarm/common";
import type { CastClip } from "@crowdfarm/solvers";
import type { ClipChoice } from "@crowdfarm/spec";
import type { PreparedModel } from "../prepare/stored-model.ts";
import type { NamedClips } from "./clips.ts";

/** `who` names the character. */
export function checkMade({ gaps = [] }: PreparedModel, clips: string[], who: string): void {
  const gap = gaps.find(({ clip }) => clips.includes(clip));
  if (gap) throw new InputError(`${who} cannot play ${quote(gap.clip)}. ${gap.reason}`);
}

export function castClip(
  model: PreparedModel,
  { name, speed, ...drawn }: ClipChoice & Pick<CastClip, "weight" | "alias">,
): CastClip {
  const index = model.clips.findIndex((clip) => clip.name === name);
  checkMade(model, [name], "A character");
  if (index < 0) throw new Error(`the prepared character lacks the clip ${name}, which its summary lists`);
  const clip = model.clips[index];
  if (speed === undefined) return { index, clip, ...drawn, gait: clip.gait };
  return { index, clip, ...drawn, gait: speed > 0 && clip.duration > 0 ? gaitAtSpeed(model, clip, speed) : undefined };
}

export function castNamed(model: PreparedModel, clips: NamedClips = []): Map<string, CastClip> {
  return new Map(clips.map(([asked, clip]) => [asked, castClip(model, { ...clip, weight: 1 })]));
}
