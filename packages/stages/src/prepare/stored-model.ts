import type { Clip, Model, Skeleton } from "@crowdfarm/character";
import { type PackedClip, packClip, unpackClip } from "@crowdfarm/motion";
import type { MadeClip } from "@crowdfarm/spec";

export interface PreparedModel extends Model {
  /** The clips that could not be made for it. A catalog lists them, and a shot fails if it plays one. */
  gaps?: { clip: string; reason: string }[];
}

/** The output `model` of a `prepare` job. */
export type StoredModel = Omit<PreparedModel, "clips"> & { clips: (Clip | PackedClip)[] };

/** Packs the clips that a spec has made, which may be hundreds, but for those that it wants exact. */
export function packModel(model: PreparedModel, made: MadeClip[] = []): StoredModel {
  const names = new Set(made.flatMap(({ as, tolerance }) => (tolerance === 0 ? [] : as)));
  return { ...model, clips: model.clips.map((clip) => (names.has(clip.name) ? packClip(model.skeleton, clip) : clip)) };
}

export function unpackModel(stored: StoredModel): PreparedModel {
  return { ...stored, clips: stored.clips.map((clip) => ("poses" in clip ? clip : lazily(stored.skeleton, clip))) };
}

/** A shot plays few of a catalog's clips, and pays only for those. */
function lazily(skeleton: Skeleton, packed: PackedClip): Clip {
  const { name, duration, times, gait } = packed;
  let poses: Float32Array | undefined;
  return {
    ...{ name, duration, times, ...(gait && { gait }) },
    get poses() {
      poses ??= unpackClip(skeleton, packed).poses;
      return poses;
    },
  };
}
