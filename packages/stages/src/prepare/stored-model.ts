import type { Clip, Model } from "@crowdfarm/character";
import { denseClip, type PackedClip, packClip, type SparseClip, sparseClip, unpackClip } from "@crowdfarm/motion";
import type { MadeClip } from "@crowdfarm/spec";

export interface PreparedModel extends Model {
  /** The clips that could not be made for it. A catalog lists them, and a shot fails if it plays one. */
  gaps?: { clip: string; reason: string }[];
}

/** The output `model` of a `prepare` job. */
export type StoredModel = Omit<PreparedModel, "clips"> & { clips: (SparseClip | PackedClip)[] };

/** Packs the clips that a spec has made, which may be hundreds, but for those that it wants exact. The rest lose nothing. */
export function packModel(model: PreparedModel, made: MadeClip[] = []): StoredModel {
  const names = new Set(made.flatMap(({ as, tolerance }) => (tolerance === 0 ? [] : as)));
  return {
    ...model,
    clips: model.clips.map((clip) => (names.has(clip.name) ? packClip(model.skeleton, clip) : sparseClip(clip))),
  };
}

export function unpackModel(stored: StoredModel): PreparedModel {
  const unpack = (clip: SparseClip | PackedClip) =>
    "first" in clip ? denseClip(clip) : unpackClip(stored.skeleton, clip);
  return { ...stored, clips: stored.clips.map((clip) => lazily(clip, () => unpack(clip))) };
}

const UNPACK = Symbol("unpack");

/** All clips share this getter. With one each, no two would have one shape, and every field would be slow to read. */
const POSES = {
  enumerable: true,
  get(this: { [UNPACK](): Float32Array }) {
    return this[UNPACK]();
  },
};

/** A shot plays few of a character's clips, and pays only for those. */
function lazily({ name, duration, times, gait }: Omit<Clip, "poses">, unpack: () => Clip): Clip {
  let poses: Float32Array | undefined;
  function value(): Float32Array {
    poses ??= unpack().poses;
    return poses;
  }
  const clip = gait ? { name, duration, times, gait } : { name, duration, times };
  return Object.defineProperties(clip, { [UNPACK]: { value }, poses: POSES }) as Clip;
}
