import { groundSpeeds, restSize, triangleCount } from "@crowdfarm/character";
import { quote } from "@crowdfarm/common";
import { assemble } from "./assemble.ts";
import { motionOf } from "./camera.ts";
import { summarizeLines } from "./lines.ts";
import type { Scene } from "./scene.ts";
import { movesMeshes } from "./set-piece.ts";
import type { ModelSummary } from "./summary.ts";

export function summarizeScene(scene: Scene, format: ModelSummary["format"]): ModelSummary {
  const { file, parts, animations, cameras } = scene;
  const skinned = parts.some((part) => part.skinned);
  // A set can have an animation for each of a thousand nodes, and no feet to measure.
  const model = assemble(scene, [parts], skinned ? animations : []);
  const speeds = skinned ? groundSpeeds(model) : [];
  const moves = movesMeshes(scene);
  const size = restSize(model);
  const orthographic = cameras.filter(({ lens }) => !lens);
  return {
    kind: "model",
    file,
    format,
    skinned,
    ...jointsOf(scene),
    clips: animations.map(({ name, start, end }, i) => ({
      name,
      start,
      duration: Math.fround(end - start),
      speed: speeds[i] ?? animations[i].gait?.speed ?? 0,
      movesMeshes: moves(animations[i]),
    })),
    meshes: parts.map(({ names, meshes }) => ({ names, triangles: triangleCount(meshes) })),
    materials: model.materials.map((material) => material.name),
    ...(format !== "obj" && scene.shapes?.length ? { shapes: scene.shapes } : {}),
    ...(scene.placementCount !== undefined && { nodes: scene.placementCount }),
    lines: summarizeLines(scene.lines),
    cameras: cameras.map((camera) => {
      const { keyed } = motionOf(scene, camera);
      return { name: camera.name, ...(keyed && { keyed }) };
    }),
    size,
    units: guessUnits(size[1], skinned),
    warnings: [
      ...scene.warnings,
      ...orthographic.map(({ name }) => `Camera ${quote(name)} is orthographic, and cannot be used.`),
    ],
  };
}

/** The joints of the skins. In a file of clips with no mesh, any node may be one. */
function jointsOf({ nodes, parts, animations }: Scene): Pick<ModelSummary, "joints" | "parents"> {
  const isBare = parts.length === 0 && animations.length > 0;
  const joints: string[] = [];
  const parents: number[] = [];
  const nearestJoint: number[] = [];
  for (const { name, parent, isJoint } of nodes) {
    const above = nearestJoint[parent] ?? -1;
    nearestJoint.push(isJoint || isBare ? joints.length : above);
    if (!isJoint && !isBare) continue;
    joints.push(name);
    parents.push(above);
  }
  return { joints, parents };
}

/** Characters are about as tall as people. A set piece 100 units tall may be a tower or a table. */
function guessUnits(height: number, skinned: boolean): ModelSummary["units"] {
  if (height >= 0.2 && height <= (skinned ? 5 : 30)) return "metres";
  return skinned && height >= 20 && height <= 500 ? "centimetres" : "unknown";
}
