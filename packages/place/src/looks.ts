// Each placement draws its agents' looks again. Their motion is fixed, so only a look-alike can take another's place.
import type { Model } from "@crowdfarm/character";
import type { Part } from "./blueprint.ts";
import type { Extents } from "./extents.ts";

/** How far a look-alike may be rescaled, and how far its size may then be off. */
const MOST_RESCALE = 0.08;
const MOST_SIZE_GAP = 0.08;
/** How far any of its strides may then be off. */
const MOST_STRIDE_GAP = 0.015;

export interface LookAlike {
  character: number;
  weight: number;
  /** Gives it the strides of the one that was simulated, so that its feet keep to the ground. */
  scale: number;
}

/** For each character of a part, those of its cast that can play its agents, itself among them. */
export function lookAlikes({ cast, recording, keepsLooks }: Part, models: Model[], extents: Extents): LookAlike[][] {
  return cast.map(({ character: simulated }, own) =>
    cast.flatMap(({ character, weight }) => {
      if (character === simulated) return { character, weight: weight || 1, scale: 1 };
      if (keepsLooks || weight === 0) return [];
      const scale = scaleToPlay(models[character], models[simulated], [...recording.played[own]]);
      const size = (scale * extents.characterSize(character)) / extents.characterSize(simulated);
      return Math.abs(scale - 1) <= MOST_RESCALE && Math.abs(size - 1) <= MOST_SIZE_GAP
        ? { character, weight, scale }
        : [];
    }),
  );
}

/** NaN for a model with other joints, clips or strides. */
function scaleToPlay(model: Model, simulated: Model, clips: number[]): number {
  const { joints } = simulated.skeleton;
  const isSameRig =
    joints.length === model.skeleton.joints.length &&
    joints.every((name, joint) => name === model.skeleton.joints[joint]) &&
    clips.every((clip) => model.clips[clip]?.name === simulated.clips[clip].name);
  if (!isSameRig) return Number.NaN;
  const loopLength = ({ clips: own }: Model, clip: number) => (own[clip].gait?.speed ?? 0) * own[clip].duration;
  const ratios = clips
    .filter((clip) => simulated.clips[clip].gait)
    .map((clip) => loopLength(simulated, clip) / loopLength(model, clip));
  const [scale = 1] = ratios;
  return ratios.every((ratio) => Math.abs(ratio / scale - 1) <= MOST_STRIDE_GAP) ? scale : Number.NaN;
}
