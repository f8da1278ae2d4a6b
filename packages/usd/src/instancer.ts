import type { Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import type { Camera } from "@crowdfarm/geometry";
import { attributePrimvar, clipLayer, handOver, slotName } from "./instancer-clip.ts";
import type { Attribute, Files, Prim, Timeline } from "./layer.ts";
import { materialNames, tintedMaterials, tintedPrimvar } from "./materials.ts";
import { withMaterial } from "./mesh.ts";
import { identifier } from "./names.ts";
import { characterFile, clipFile, layerFile, layerPath, layerPrimName, looksPath } from "./paths.ts";
import { BETWEEN_SAMPLES, extentAttribute } from "./skel.ts";
import { writeUsdc } from "./usdc.ts";
import { relativeAsset, writeLayer } from "./write-layer.ts";

/** All of a layer that does not change from frame to frame. */
export interface Instancer {
  name: string;
  timeline: Timeline;
  shutter: Camera["shutter"];
  /** The first frame of each clip. */
  clipStarts: number[];
  agents: Agents;
  /** The agents to write, in the order that every frame keeps. */
  delivered: Uint32Array;
  /** By character: its model, and the bounds of all its poses. */
  models: Model[];
  bounds: ArrayLike<number>[];
  prototypes: { character: number; lod: number; slot: number }[];
  /** For each slot, a character with its skeleton. */
  slotCharacters: number[];
}

/** A layer's PointInstancer, as a sublayer of the crowd's file. Its frames are value clips. */
export function writeInstancer(instancer: Instancer): Files {
  const { name, timeline, shutter, clipStarts, agents, prototypes, slotCharacters } = instancer;
  const file = layerFile(name);
  const manifestFile = layerFile(name, "frames.manifest.usdc");
  const animations = slotCharacters.map((character, slot) => ({
    name: slotName(slot),
    reference: { asset: relativeAsset(file, characterFile(agents.characters[character])), primPath: "/Animation" },
  }));
  const prim: Prim = {
    name: layerPrimName(name),
    displayName: name,
    type: "PointInstancer",
    clips: {
      primPath: "/Layer",
      manifest: relativeAsset(file, manifestFile),
      clips: clipStarts.map((frame) => ({
        start: handOver(frame, shutter),
        asset: relativeAsset(file, clipFile(name, frame)),
      })),
      end: timeline.last + 1,
    },
    attributes: agentAttributes(instancer),
    relationships: {
      prototypes: prototypes.map(
        ({ character, lod, slot }) => `${bodyPath(instancer, character, lod)}/${slotName(slot)}`,
      ),
    },
    children: [scope("Prototypes", characterScopes(instancer)), scope("Poses", animations)],
  };
  const manifest = clipLayer({
    moments: [],
    frames: [],
    shutter,
    frameAttributes: agents.frameAttributes,
    slots: slotCharacters.map(() => []),
  });
  const layer = { timeline, prims: [{ name: "Crowd", specifier: "over", children: [prim] } satisfies Prim] };
  return writeLayer(file, layer).set(manifestFile, writeUsdc(manifest));
}

function scope(name: string, children: Prim[]): Prim {
  return { name, type: "Scope", children };
}

function bodyPath({ name, agents }: Instancer, character: number, lod: number): string {
  return `${layerPath(name)}/Prototypes/${identifier(agents.characters[character])}/lod${lod}`;
}

/** Each body stands once, as a class, with its posed copies beside it. That also sorts the copies by material. */
function characterScopes(instancer: Instancer): Prim[] {
  const slotsOf = instancer.models.map(({ lods }) => lods.map((): number[] => []));
  for (const { character, lod, slot } of instancer.prototypes) slotsOf[character][lod].push(slot);
  return instancer.agents.characters.flatMap((name, character) => {
    const bodies = slotsOf[character].flatMap((slots, lod) => {
      const copies = slots.map((slot) => ({
        name: slotName(slot),
        type: "SkelRoot",
        inherits: `${bodyPath(instancer, character, lod)}/Body`,
        relationships: { "skel:animationSource": `${layerPath(instancer.name)}/Poses/${slotName(slot)}` },
      }));
      return slots.length === 0 ? [] : [scope(`lod${lod}`, [bodyClass(instancer, character, lod), ...copies])];
    });
    return bodies.length === 0 ? [] : [{ ...scope(identifier(name), bodies), displayName: name }];
  });
}

function bodyClass({ name, agents, models, bounds }: Instancer, character: number, lod: number): Prim {
  const characterName = agents.characters[character];
  const meshNames = materialNames(models[character]);
  return {
    name: "Body",
    specifier: "class",
    reference: { asset: relativeAsset(layerFile(name), characterFile(characterName)), primPath: `/lod${lod}` },
    attributes: [extentAttribute(bounds[character], BETWEEN_SAMPLES)],
    children: models[character].lods[lod].map(({ material }) =>
      withMaterial({ name: meshNames[material], specifier: "over" }, looksPath(characterName)),
    ),
  };
}

function agentAttributes({ agents, delivered, models }: Instancer): Attribute[] {
  const triples = (value: (agent: number, i: number) => number) =>
    Float32Array.from({ length: 3 * delivered.length }, (_, at) => value(delivered[Math.floor(at / 3)], at % 3));
  const primvar = (name: string, type: string) =>
    ({ name: `primvars:${name}`, type, interpolation: "vertex" }) as const;

  const tinted = models.map(tintedMaterials);
  const tintedColors = Array.from({ length: Math.max(...tinted.map(({ length }) => length)) }, (_, index) => ({
    ...primvar(tintedPrimvar(index), "color3f[]"),
    bulk: triples(
      (agent, i) => agents.tint[3 * agent + i] * (tinted[agents.character[agent]].at(index)?.color[i] ?? 1),
    ),
  }));
  const own = agents.attributes.map(
    ({ name, values }): Attribute =>
      Array.isArray(values)
        ? { ...primvar(attributePrimvar(name), "string[]"), value: Array.from(delivered, (agent) => values[agent]) }
        : {
            ...primvar(attributePrimvar(name), "double[]"),
            bulk: Float64Array.from(delivered, (agent) => values[agent]),
          },
  );
  return [
    { name: "ids", type: "int64[]", bulk: Float64Array.from(delivered, (agent) => agents.ids[agent]) },
    { name: "scales", type: "float3[]", bulk: triples((agent) => agents.scale[agent]) },
    { ...primvar("tint", "color3f[]"), bulk: triples((agent, i) => agents.tint[3 * agent + i]) },
    ...tintedColors,
    ...own,
    ...agents.frameAttributes.map((name) => primvar(attributePrimvar(name), "double[]")),
  ];
}
