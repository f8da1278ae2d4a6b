import { quote } from "@crowdfarm/common";
import { identityAffine, inverseOf, normalizeQuat, productOf } from "@crowdfarm/geometry";
import { type Bind, type Channel, SHAPE } from "../scene.ts";
import { EARLIEST } from "./attribute.ts";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";
import { PARTS, type Rig, transformOf } from "./rig.ts";
import { affineAt } from "./xform.ts";

export interface Skeleton {
  prim: Prim;
  /** By token, in the file's order. Each matrix is an inverse bind, where the file gives one. */
  joints: Map<string, { node: number; inverseBind: Float64Array | undefined }>;
  /** The numbers of its meshes' blend shapes, by the names that animations call them. */
  shapes: Map<string, number>;
  /** Those that it deforms. */
  meshes: Prim[];
}

/** In the order of a transform's `PARTS`. */
const ANIMATED = ["translations", "rotations", "scales"];

/** The prim that a relationship leads to, from the nearest prim at or above this one that has it. */
export function inheritedTarget(prim: Prim, relationship: string): Prim | undefined {
  const [path] = prim.lineage.find((own) => own.targets(relationship).length > 0)?.targets(relationship) ?? [];
  const target = path === undefined ? undefined : prim.stage.primAt(path);
  if (path !== undefined && !target)
    prim.warn(`Its ${relationship} leads to ${quote(path)}, which is missing or inactive.`);
  return target;
}

/** Adds its joints to the rig, each named by the last part of its token. */
export function readSkeleton(prim: Prim, place: Bind, rig: Rig): Skeleton {
  const tokens = prim.words("joints") ?? [];
  const [rests, binds] = ["restTransforms", "bindTransforms"].map((name) => {
    const values = prim.numbers(name, 16);
    if (!values?.length) return undefined;
    if (values.length !== 16 * tokens.length)
      throw prim.fault(`has ${values.length / 16} ${name} for ${tokens.length} joints.`);
    return tokens.map((_, joint) => affineAt(values, 16 * joint));
  });
  const top = rig.nodeAt(prim, place);
  const joints: Skeleton["joints"] = new Map();
  const all = new Set(tokens);
  tokens.forEach((token, joint) => {
    prim.stage.budget.spend(COST.property + token.length * token.split("/").length);
    if (joints.has(token)) throw prim.fault(`has two joints ${quote(token)}.`);
    // Its parent is the nearest joint above it, which need not be the next one up.
    let above = token;
    do above = above.slice(0, Math.max(0, above.lastIndexOf("/")));
    while (above !== "" && !all.has(above));
    const parent = above === "" ? undefined : joints.get(above);
    if (above !== "" && !parent) throw prim.fault(`lists the joint ${quote(token)} before its parent.`);
    const bind = binds?.[joint];
    const rest = rests?.[joint] ?? (bind && productOf(parent?.inverseBind ?? identityAffine(), bind));
    if (!rest) throw prim.fault("has neither restTransforms nor bindTransforms.");
    const name = token.slice(token.lastIndexOf("/") + 1);
    const node = rig.add(prim, {
      name,
      parent: parent?.node ?? top,
      transform: transformOf(prim, rest),
      isJoint: true,
    });
    joints.set(token, { node, inverseBind: bind && inverseOf(bind) });
  });
  return { prim, joints, shapes: new Map(), meshes: [] };
}

/** What a SkelAnimation does to a skeleton's joints and blend shapes. */
export function channelsOf(animation: Prim, skeleton: Skeleton, rig: Rig): Channel[] {
  const tokens = animation.words("joints") ?? [];
  const nodes = tokens.map((token) => skeleton.joints.get(token)?.node);
  const shapes = (animation.words("blendShapes") ?? []).map((name) => skeleton.shapes.get(name));
  const tracksOf = (name: string, targets: (number | undefined)[], width: number) => {
    if (targets.every((target) => target === undefined) || !animation.attribute(name)) return [];
    const times = animation.times([name]);
    animation.stage.budget.spend(8 * width * targets.length * times.length);
    const samples = (times.length > 0 ? times : [EARLIEST]).map((time) => {
      const values = animation.numbers(name, width, time) ?? [];
      if (values.length === width * targets.length) return values;
      throw animation.fault(`has ${values.length / width} ${name} where it needs ${targets.length}.`);
    });
    return targets.flatMap((target, i) => {
      if (target === undefined) return [];
      const values = new Float64Array(samples.length * width).map(
        (_, at) => samples[Math.floor(at / width)][i * width + (at % width)],
      );
      if (width === 4) for (let at = 0; at < values.length; at += 4) normalizeQuat(values, at);
      return { target, track: rig.track(times, values, width) };
    });
  };

  const isWhole = ANIMATED.every((name) => animation.attribute(name));
  if (!isWhole && tokens.length > 0)
    animation.warn("A SkelAnimation that lacks translations, rotations or scales moves no joint, as in OpenUSD.");
  const ofJoints = PARTS.flatMap(({ offset, width }, part) =>
    isWhole ? tracksOf(ANIMATED[part], nodes, width).map(({ target, track }) => ({ node: target, offset, track })) : [],
  );
  const ofShapes = tracksOf("blendShapeWeights", shapes, 1).map(({ target, track }) => ({
    node: SHAPE,
    offset: target,
    track,
  }));
  return [...ofJoints, ...ofShapes];
}
