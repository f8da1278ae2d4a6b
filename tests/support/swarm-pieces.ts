// The swarm example's models as guides, and as three.js skins them.
import { readFileSync } from "node:fs";
import { SetPiece } from "@crowdfarm/crowd";
import { importSetPiece } from "@crowdfarm/importers";
import { NodeIO } from "@gltf-transform/core";
import { Triangle, Vector3 } from "three";
import { loadInThree } from "./three-judge.ts";

function filesOf(name) {
  const bytes = readFileSync(new URL(`../../examples/swarm/${name}.glb`, import.meta.url));
  return { main: "piece.glb", files: new Map([["piece.glb", bytes]]) };
}

/** Its animation starts on frame 1. */
export async function examplePiece(name) {
  const model = await importSetPiece(filesOf(name), { loop: true }, () => {});
  const keys = [{ frame: 0, position: [0, 0, 0], rotation: [0, 0, 0], scale: [1, 1, 1] }];
  return new SetPiece(model, { keys, clock: model.clips.length > 0 ? { startFrame: 1, fps: 24 } : undefined });
}

/** Gives its triangles at some seconds into its animation. */
export async function skinnedByThree(name) {
  const files = filesOf(name);
  const three = await loadInThree(files);
  const document = await new NodeIO().readBinary(files.files.get(files.main));
  const indices = document.getRoot().listMeshes()[0].listPrimitives()[0].getIndices().getArray();
  // The judge lists points in the order that the triangles first use them.
  const order = new Map([...new Set(indices)].map((vertex, i) => [vertex, i]));
  return (seconds) => {
    const points = three.points(three.animations, seconds);
    const cornerAt = (corner) => new Vector3().fromArray(points, 3 * order.get(indices[corner]));
    return Array.from(
      { length: indices.length / 3 },
      (_, i) => new Triangle(...[0, 1, 2].map((k) => cornerAt(3 * i + k))),
    );
  };
}

export function distanceTo(triangles, place) {
  const nearest = new Vector3();
  let least = Number.POSITIVE_INFINITY;
  for (const triangle of triangles) {
    // three gives NaN for some triangles that have no area.
    const distance = triangle.closestPointToPoint(place, nearest).distanceTo(place);
    if (distance < least) least = distance;
  }
  return least;
}
