import { posix } from "node:path";
import { type Clip, jointMatrices, type Skeleton } from "@crowdfarm/character";
import { LIMITS, theLimit } from "@crowdfarm/common";
import {
  AFFINE,
  DEGREES,
  invertAffine,
  makeTransform,
  multiplyQuats,
  type Quat,
  quatFromAxisAngle,
  ROTATION,
  SCALE,
  TRANSFORM,
  type Vec3,
} from "@crowdfarm/geometry";
import type { AssetFiles } from "../asset-files.ts";
import { lineFault } from "../faults.ts";
import { numbersIn, type Statement, statementsOf } from "../statements.ts";
import { mainText } from "../text-file.ts";
import { type BvhJoint, readHierarchy } from "./hierarchy.ts";

/** As the file has it: in its own units, with its own axis up. */
export interface Bvh {
  skeleton: Skeleton;
  clip: Clip;
  warnings: string[];
}

const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function readBvh(files: AssetFiles): Bvh {
  const file = files.main;
  const statements = statementsOf(mainText(files));
  let lastLine = 1;
  const next = (wanted: string): Statement => {
    const { done, value } = statements.next();
    if (done) throw lineFault(file, lastLine, `the file ends before ${wanted}. It may have been cut short.`);
    lastLine = value.line;
    return value;
  };
  const setting = (label: string) => {
    const { line, text } = next(`"${label}:"`);
    const [name, value = ""] = text.split(":", 2).map((part) => part.trim());
    if (name.toLowerCase().replace(/\s+/, " ") !== label.toLowerCase())
      throw lineFault(file, line, `"${label}:" belongs here.`);
    return numbersIn(file, line, value.split(/\s+/).filter(Boolean), 1)[0];
  };

  const joints = readHierarchy(file, next);
  const skeleton = skeletonOf(joints);
  const declared = setting("Frames");
  const frameTime = setting("Frame Time");
  if (!(frameTime >= 1e-4 && frameTime <= 60))
    throw lineFault(file, lastLine, "the frame time must be from 0.0001 to 60 seconds.");

  const width = joints.reduce((sum, { channels }) => sum + channels.length, 0);
  const frames: Float32Array[] = [];
  for (const { line, words } of statements) {
    lastLine = line;
    if (words.length !== width)
      throw lineFault(file, line, `the frame has ${words.length} numbers, but the joints have ${width} channels.`);
    if ((frames.length + 1) * joints.length > LIMITS.clipTransforms) {
      throw lineFault(file, line, `its frames times its joints are over ${theLimit("clipTransforms")}. Split it.`);
    }
    frames.push(poseOf(joints, skeleton, numbersIn(file, line, words, width)));
  }
  // Some exporters count the steps between frames, or count a frame that they do not write.
  if (frames.length === 0 || frames.length < declared - 1) {
    throw lineFault(
      file,
      lastLine,
      `the file ends after ${frames.length} of its ${declared} frames. It may have been cut short.`,
    );
  }
  const poses = new Float32Array(frames.length * skeleton.restPose.length);
  for (const [key, pose] of frames.entries()) poses.set(pose, key * pose.length);
  const times = Float32Array.from(frames, (_, key) => key * frameTime);
  return {
    skeleton,
    clip: { name: posix.parse(file).name, duration: times[times.length - 1], times, poses },
    warnings:
      frames.length === declared
        ? []
        : [`It declares ${declared} frames and holds ${frames.length}, which are all read.`],
  };
}

function skeletonOf(joints: BvhJoint[]): Skeleton {
  const skeleton = {
    joints: joints.map(({ name }) => name),
    parents: Int32Array.from(joints, ({ parent }) => parent),
    restPose: Float32Array.from(joints.flatMap(({ offset }) => makeTransform(offset))),
    inverseBinds: new Float32Array(joints.length * AFFINE),
  };
  const { inverseBinds } = skeleton;
  jointMatrices(skeleton, skeleton.restPose, inverseBinds);
  for (let at = 0; at < inverseBinds.length; at += AFFINE) invertAffine(inverseBinds, at, inverseBinds, at);
  return skeleton;
}

/** A position channel replaces the OFFSET along its axis. Rotations apply from the last channel to the first. */
function poseOf(joints: BvhJoint[], { restPose }: Skeleton, values: number[]): Float32Array {
  const pose = restPose.slice();
  let column = 0;
  joints.forEach(({ channels }, joint) => {
    let rotation: Quat = [0, 0, 0, 1];
    for (const { kind, axis } of channels) {
      const value = values[column++];
      if (kind === "rotation") rotation = multiplyQuats(rotation, quatFromAxisAngle(AXES[axis], value * DEGREES));
      else pose[joint * TRANSFORM + (kind === "scale" ? SCALE : 0) + axis] = value;
    }
    pose.set(rotation, joint * TRANSFORM + ROTATION);
  });
  return pose;
}
