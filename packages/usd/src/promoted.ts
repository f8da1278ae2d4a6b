import type { Pose } from "@crowdfarm/character";
import type { Camera } from "@crowdfarm/geometry";
import { agentPrimvars } from "./agent-primvars.ts";
import { attributePrimvar, handOver } from "./instancer-clip.ts";
import { type Attribute, type Files, type Prim, type Sample, type Timeline, withoutRepeats } from "./layer.ts";
import { boundMeshes, type Cast } from "./paint.ts";
import { agentPrimName, characterFile, promotedFile, promotedPath, promotedPrimName } from "./paths.ts";
import { BETWEEN_SAMPLES, extentAttribute, poseAttributes } from "./skel.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";
import { xformOps } from "./xform.ts";

export interface PromotedAgent {
  row: number;
  transforms: Sample<number[]>[];
  poses: Sample<Pose>[];
  /** Around all its poses, in its own space. */
  bounds: ArrayLike<number>;
  /** On each of the shot's frames. */
  frames: { frame: number; isAlive: boolean; attributes: Float64Array }[];
}

export interface Promoted extends Cast {
  timeline: Timeline;
  shutter: Camera["shutter"];
  promoted: PromotedAgent[];
}

/** A layer's promoted agents, each a SkelRoot with its own animation, as a sublayer of the layer's file. */
export function writePromoted(layer: Promoted): Files {
  const children = layer.promoted.map((agent) => agentPrim(layer, agent));
  const group: Prim = { name: promotedPrimName(layer.name), type: "Xform", children };
  const prims: Prim[] = [{ name: "Crowd", specifier: "over", children: [group] }];
  return writeLayer(promotedFile(layer.name), { timeline: layer.timeline, prims });
}

function agentPrim(layer: Promoted, agent: PromotedAgent): Prim {
  const { name, agents, models, shutter } = layer;
  const { row, transforms, poses, bounds, frames } = agent;
  const character = agents.character[row];
  const asset = relativeAsset(promotedFile(name), characterFile(agents.characters[character]));
  const primvars = agentPrimvars(agents, models, Uint32Array.of(row), "constant").map((primvar): Attribute => {
    const index = agents.frameAttributes.findIndex((own) => primvar.name === `primvars:${attributePrimvar(own)}`);
    const values = ({ frame, attributes }: (typeof frames)[number]): Sample<Float64Array> => [
      frame,
      attributes.subarray(index, index + 1),
    ];
    return index < 0 ? primvar : { ...primvar, bulkSamples: withoutRepeats(frames.map(values)) };
  });
  const visibility: Attribute = {
    name: "visibility",
    type: "token",
    samples: frames.flatMap(({ frame, isAlive }, i): Sample<string>[] =>
      isAlive === frames[i - 1]?.isAlive ? [] : [[handOver(frame, shutter), isAlive ? "inherited" : "invisible"]],
    ),
  };
  const extent = extentAttribute(bounds, BETWEEN_SAMPLES);
  return {
    name: agentPrimName(agents.ids[row]),
    type: "SkelRoot",
    reference: { asset, primPath: "/lod0" },
    attributes: [
      ...xformOps(transforms),
      extent,
      ...(frames.every(({ isAlive }) => isAlive) ? [] : [visibility]),
      ...primvars,
    ],
    relationships: { "skel:animationSource": `${promotedPath(name, agents.ids[row])}/Animation` },
    children: [
      {
        name: "Animation",
        reference: { asset, primPath: "/Animation" },
        attributes: poseAttributes(models[character].skeleton, poses),
      },
      ...boundMeshes(layer, character, 0, extent),
    ],
  };
}
