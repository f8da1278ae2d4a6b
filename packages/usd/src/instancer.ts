import { selectRows } from "@crowdfarm/crowd";
import type { Camera } from "@crowdfarm/geometry";
import { agentPrimvars, triples } from "./agent-primvars.ts";
import { clipLayer, handOver, slotName } from "./instancer-clip.ts";
import type { Attribute, Files, Prim, Timeline, ValueClips } from "./layer.ts";
import { identifier } from "./names.ts";
import { boundMeshes, type Cast, lookName, paintedLooks } from "./paint.ts";
import { characterFile, clipFile, layerFile, layerPath, layerPrimName, posesFile, promotedFile } from "./paths.ts";
import { animationOrder, BETWEEN_SAMPLES, extentAttribute } from "./skel.ts";
import type { Slot } from "./slot-joints.ts";
import { bakedBody, type Poses, type Prototype, rigidBody, type Unskinned, writePoses } from "./unskinned.ts";
import { writeUsdc } from "./usdc.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";

/** All of a layer that does not change from frame to frame. */
export interface Instancer extends Cast {
  timeline: Timeline;
  shutter: Camera["shutter"];
  /** The first frame of each clip. */
  clipStarts: number[];
  /** The agents to write, in the order that every frame keeps. */
  delivered: Uint32Array;
  /** By character, around all its poses. */
  bounds: ArrayLike<number>[];
  prototypes: Prototype[];
  /** None where it is `unskinned`. */
  slots: Slot[];
  /** Whether `writePromoted` has written a file for it. */
  hasPromoted: boolean;
  unskinned?: Unskinned;
  /** Of the delivered agents, where they never move. */
  still?: { positions: Float32Array; orientations: Float32Array };
}

/** A layer's PointInstancer, as a sublayer of the crowd's file. Its frames are value clips. */
export function writeInstancer(instancer: Instancer): Files {
  const { name, timeline, shutter, clipStarts, agents, slots, prototypes, unskinned } = instancer;
  const file = layerFile(name);
  const manifestFile = layerFile(name, "frames.manifest.usdc");
  const groups = unskinned?.groups ?? [];
  const clipSet = (manifest: string, fileOf: (frame: number) => string): ValueClips => ({
    primPath: "/Layer",
    manifest: relativeAsset(file, manifest),
    clips: clipStarts.map((frame) => ({ start: handOver(frame, shutter), asset: relativeAsset(file, fileOf(frame)) })),
    end: timeline.last + 1,
  });
  const prim: Prim = {
    name: layerPrimName(name),
    displayName: name,
    type: "PointInstancer",
    clips: Object.fromEntries([
      ["default", clipSet(manifestFile, (frame) => clipFile(name, frame))],
      ...groups.map((_, group) => [
        `poses${group}`,
        clipSet(posesFile(name, group, "manifest"), (frame) => posesFile(name, group, frame)),
      ]),
    ]),
    attributes: agentAttributes(instancer),
    relationships: { prototypes: prototypePaths(instancer) },
    children: [
      scope("Prototypes", characterScopes(instancer)),
      ...(unskinned ? [] : [scope("Poses", animationPrims(instancer))]),
    ],
  };
  const manifest = clipLayer({
    positions: [],
    orientations: [],
    isStill: instancer.still !== undefined,
    frames: [],
    shutter,
    frameAttributes: agents.frameAttributes,
    slots: slots.map(({ character, animated }) => ({
      skeleton: instancer.models[character].skeleton,
      poses: [],
      animated,
    })),
  });
  const crowd: Prim = { name: "Crowd", specifier: "over", children: [prim, ...paintedLooks(instancer, file)] };
  const subLayers = instancer.hasPromoted ? [relativeAsset(file, promotedFile(name))] : [];
  const poseManifests = groups.flatMap((members, group) => {
    const declared = members.map((i): [Prototype, Poses] => [prototypes[i], noPoses(instancer, prototypes[i])]);
    return [...writePoses(instancer, group, "manifest", declared)];
  });
  return new Map([
    ...writeLayer(file, { timeline, subLayers, prims: [crowd] }),
    [manifestFile, writeUsdc(manifest)],
    ...poseManifests,
  ]);
}

export function prototypePaths(instancer: Instancer): string[] {
  return instancer.prototypes.map(
    ({ character, lod, slot }) => `${bodyPath(instancer, character, lod)}/${slotName(slot)}`,
  );
}

function scope(name: string, children: Prim[]): Prim {
  return { name, type: "Scope", children };
}

/** A slot that holds only some joints takes their order from a class, which others with the same joints share. */
function animationPrims({ name, agents, models, slots }: Instancer): Prim[] {
  const orders = new Map<string, Prim>();
  const animations = slots.map(({ character, animated }, slot): Prim => {
    if (!animated) {
      const asset = relativeAsset(layerFile(name), characterFile(agents.characters[character]));
      return { name: slotName(slot), reference: { asset, primPath: "/Animation" } };
    }
    const key = JSON.stringify([character, animated]);
    const order: Prim = orders.get(key) ?? {
      name: `Joints${orders.size}`,
      specifier: "class",
      attributes: animationOrder(models[character].skeleton, animated),
    };
    orders.set(key, order);
    return { name: slotName(slot), type: "SkelAnimation", inherits: `${layerPath(name)}/Poses/${order.name}` };
  });
  return [...orders.values(), ...animations];
}

function bodyPath(cast: Cast, character: number, lod: number): string {
  return `${layerPath(cast.name)}/Prototypes/${identifier(lookName(cast, character))}/lod${lod}`;
}

/** Each body stands once, as a class, with its posed copies beside it. That also sorts the copies by material. */
function characterScopes(instancer: Instancer): Prim[] {
  const slotsOf = instancer.models.map(({ lods }) => lods.map((): number[] => []));
  for (const { character, lod, slot } of instancer.prototypes) slotsOf[character][lod].push(slot);
  return instancer.agents.characters.flatMap((name, character) => {
    const bodies = slotsOf[character].flatMap((slots, lod) => {
      if (slots.length === 0) return [];
      const [body, ...others] = bodyPrims(instancer, character, lod);
      const copies = slots.map((slot): Prim => {
        const copy = { name: slotName(slot), inherits: `${bodyPath(instancer, character, lod)}/Body` };
        if (instancer.unskinned) return { ...copy, type: body.type };
        const animation = `${layerPath(instancer.name)}/Poses/${slotName(slot)}`;
        return { ...copy, type: "SkelRoot", relationships: { "skel:animationSource": animation } };
      });
      return [scope(`lod${lod}`, [body, ...others, ...copies])];
    });
    return bodies.length === 0
      ? []
      : [{ ...scope(identifier(lookName(instancer, character)), bodies), displayName: name }];
  });
}

/** The class, and whatever it refers to. */
function bodyPrims(instancer: Instancer, character: number, lod: number): Prim[] {
  const { unskinned, bounds } = instancer;
  if (!unskinned) return [skinnedBody(instancer, character, lod)];
  if (!unskinned.splitOf) return [bakedBody(instancer, character, lod, bounds[character])];
  const path = bodyPath(instancer, character, lod);
  return rigidBody(instancer, character, path, unskinned.splitOf(character, lod), bounds[character]);
}

/** What the manifest of a group's clips declares. */
function noPoses({ models, unskinned }: Instancer, { character, lod }: Prototype): Poses {
  if (unskinned?.splitOf) return { segments: [] };
  return { meshes: models[character].lods[lod].map(() => ({ points: [], normals: [] })) };
}

function skinnedBody(instancer: Instancer, character: number, lod: number): Prim {
  const { name, agents, bounds } = instancer;
  const characterName = agents.characters[character];
  const extent = extentAttribute(bounds[character], BETWEEN_SAMPLES);
  return {
    name: "Body",
    specifier: "class",
    reference: { asset: relativeAsset(layerFile(name), characterFile(characterName)), primPath: `/lod${lod}` },
    attributes: [extent],
    children: boundMeshes(instancer, character, lod, extent),
  };
}

function agentAttributes({ agents, delivered, models, still }: Instancer): Attribute[] {
  const places = still && [
    { name: "positions", type: "point3f[]", bulk: still.positions },
    { name: "orientationsf", type: "quatf[]", bulk: still.orientations },
  ];
  return [
    ...(places ?? []),
    { name: "ids", type: "int64[]", bulk: selectRows(agents.ids, delivered, agents.ids.length) },
    { name: "scales", type: "float3[]", bulk: triples(delivered, (agent) => agents.scale[agent]) },
    ...agentPrimvars(agents, models, delivered, "vertex"),
  ];
}
