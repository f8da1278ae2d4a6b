import { gaitAtSpeed, type Model } from "@crowdfarm/character";
import type { CastClip } from "@crowdfarm/solvers";
import type { ClipChoice } from "@crowdfarm/spec";
import type { NamedClips } from "./plan.ts";

export function castClip(model: Model, { name, speed, weight }: ClipChoice & { weight: number }): CastClip {
  const index = model.clips.findIndex((clip) => clip.name === name);
  if (index < 0) throw new Error(`the prepared character lacks the clip ${name}, which its summary lists`);
  const clip = model.clips[index];
  if (speed === undefined) return { index, clip, weight, gait: clip.gait };
  return { index, clip, weight, gait: speed > 0 && clip.duration > 0 ? gaitAtSpeed(model, clip, speed) : undefined };
}

export function castNamed(model: Model, clips: NamedClips = []): Map<string, CastClip> {
  return new Map(clips.map(([asked, clip]) => [asked, castClip(model, { ...clip, weight: 1 })]));
}
