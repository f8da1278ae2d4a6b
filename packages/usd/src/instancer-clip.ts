import type { Pose, Skeleton } from "@crowdfarm/character";
import type { Camera } from "@crowdfarm/geometry";
import { type Attribute, type Bulk, type Files, type Layer, type Sample, withoutRepeats } from "./layer.ts";
import { identifier } from "./names.ts";
import { clipFile } from "./paths.ts";
import { poseAttributes } from "./skel.ts";
import type { Animated } from "./slot-joints.ts";
import { writeUsdc } from "./usdc.ts";

export interface ClipFrame {
  frame: number;
  protoIndices: Int32Array;
  invisibleIds: Float64Array;
  /** One for each of the clip's `frameAttributes`. */
  attributes: Float64Array[];
}

/** What a layer does on some frames. Arrays have an entry for each delivered agent. */
export interface InstancerClip {
  /** At every moment that the frames' exposures need. */
  positions: Sample<Float32Array>[];
  orientations: Sample<Float32Array>[];
  /** Then the instancer has its positions and orientations, and the clip leaves them out. */
  isStill: boolean;
  frames: ClipFrame[];
  shutter: Camera["shutter"];
  frameAttributes: string[];
  /** Around every living agent through all the frames. */
  bounds?: Float64Array;
  /** Each slot's poses. They need last only until the next slot is asked for. */
  slots: Iterable<{ skeleton: Skeleton; poses: Sample<Pose>[]; animated?: Animated }>;
}

/**
 * When a frame takes over from the one before: midway between their exposures, so that a renderer finds the frame's
 * own prototypes and clip wherever in the exposure it asks.
 */
export function handOver(frame: number, [open, close]: Camera["shutter"]): number {
  return frame + (open + close - 1) / 2;
}

export function slotName(slot: number): string {
  return `pose${slot}`;
}

/** Primvars that crowdfarm writes or that USD gives a meaning keep it. */
export function attributePrimvar(name: string): string {
  return identifier(
    name,
    /^(tint|tinted\d+|color|st|normals|points|widths|velocities|displayColor|displayOpacity|indices)$/,
  );
}

export function writeClip(layer: string, clip: InstancerClip): Files {
  return new Map([[clipFile(layer, clip.frames[0].frame), writeUsdc(clipLayer(clip))]]);
}

/** With no samples at all, this is the clips' manifest. */
export function clipLayer(clip: InstancerClip): Layer {
  const { positions, orientations, frames, shutter, frameAttributes, bounds, slots } = clip;
  // USD holds whole numbers from one sample to the next, and interpolates floats.
  const held = (pick: (frame: ClipFrame) => Bulk) =>
    withoutRepeats(frames.map((frame) => [handOver(frame.frame, shutter), pick(frame)]));
  const places = [
    { name: "positions", type: "point3f[]", bulkSamples: withoutRepeats(positions) },
    { name: "orientationsf", type: "quatf[]", bulkSamples: withoutRepeats(orientations) },
  ];
  const attributes: Attribute[] = [
    ...(clip.isStill ? [] : places),
    { name: "protoIndices", type: "int[]", bulkSamples: held((frame) => frame.protoIndices) },
    { name: "invisibleIds", type: "int64[]", bulkSamples: held((frame) => frame.invisibleIds) },
    {
      name: "extent",
      type: "float3[]",
      bulkSamples: bounds ? withoutRepeats(positions.map(([time]) => [time, bounds])) : [],
    },
    ...frameAttributes.map((name, i) => ({
      name: `primvars:${attributePrimvar(name)}`,
      type: "double[]",
      bulkSamples: withoutRepeats(frames.map(({ frame, attributes }) => [frame, attributes[i]])),
    })),
  ];
  const poses = Array.from(slots, (own, slot) => ({
    name: slotName(slot),
    attributes: poseAttributes(own.skeleton, own.poses, own.animated),
  }));
  return { prims: [{ name: "Layer", attributes, children: [{ name: "Poses", children: poses }] }] };
}
