import { solverPlans, TURN_CLIPS } from "@crowdfarm/solvers/plan";
import { type ClipChoice, findClip, type Part } from "@crowdfarm/spec";
import type { ShotPlan } from "../shot-plan.ts";

export type NamedClips = [asked: string, clip: ClipChoice][];

/** What a character plays in a layer, with the name that each clip was `asked` for by. */
export function clipsOf(plan: ShotPlan, spec: Part, character: string) {
  const { asset, clips: aliases } = plan.shot.characters[character];
  const file = plan.summary(asset, "model");
  const own = file.clips.map(({ name }) => name);
  const usual = spec.solver ? solverPlans[spec.solver].defaultClips : [/idle/i];
  const patterns = spec.carrots ? [...usual, ...TURN_CLIPS] : usual;
  const choices = spec.clips ?? defaultClips(patterns, Object.keys(aliases).sort(), own);
  return choices.flatMap(({ name, weight }) => {
    const clip = findClip(aliases, file, name);
    return clip && weight > 0 ? [{ asked: name, clip, weight }] : [];
  });
}

/** Those of some clips that a character has, each once. */
export function namedClips(plan: ShotPlan, character: string, wanted: { name: string }[]): NamedClips {
  const { asset, clips: aliases } = plan.character(character);
  return [...new Set(wanted.map(({ name }) => name))].flatMap((asked): NamedClips => {
    const clip = findClip(aliases, plan.summary(asset, "model"), asked);
    return clip ? [[asked, clip]] : [];
  });
}

/** For each pattern an alias that matches, or else the clip with the plainest such name. Failing all, the first clip. */
function defaultClips(patterns: RegExp[], aliases: string[], own: string[]): { name: string; weight: number }[] {
  const candidates = [...aliases, ...own.toSorted((a, b) => a.length - b.length)];
  const matches = patterns.flatMap((pattern) => candidates.find((name) => pattern.test(name)) ?? []);
  return (matches.length > 0 ? matches : own.slice(0, 1)).map((name) => ({ name, weight: 1 }));
}
