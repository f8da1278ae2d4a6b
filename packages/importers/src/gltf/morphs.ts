import type { Node } from "@gltf-transform/core";
import { uniqueNames } from "../scene.ts";
import type { Gltf } from "./document.ts";

export interface Morphs {
  names: string[];
  /** For each node whose mesh has targets: each one's shape, and the weight that the mesh is read with. */
  of: ReadonlyMap<Node, { shape: number; weight: number }[]>;
}

/** Targets of one name are one shape, such as the smile of a face and of its teeth, unless their weights are animated. */
export function readMorphs({ document, json }: Gltf, shown: Node[]): Morphs {
  const nodes = document.getRoot().listNodes();
  const channels = json.animations.flatMap((animation) => animation.channels);
  const animated = new Set(
    channels.flatMap(({ target }) => (target.path === "weights" ? nodes[target.node ?? -1] : [])),
  );
  const names: string[] = [];
  const shared = new Map<string, number>();
  const of = shown.flatMap((node) => {
    const mesh = node.getMesh();
    const targets = mesh?.listPrimitives().at(0)?.listTargets() ?? [];
    if (!mesh || targets.length === 0) return [];
    const weights = node.getWeights().length > 0 ? node.getWeights() : mesh.getWeights();
    const own = targets.map((target, i) => {
      // The reader calls a target by its number when the file gives no names.
      const name =
        target.getName() === String(i) || !target.getName() ? `${node.getName() || "shape"}_${i}` : target.getName();
      const shape = (animated.has(node) ? undefined : shared.get(name)) ?? names.push(name) - 1;
      if (!animated.has(node)) shared.set(name, shape);
      return { shape, weight: weights[i] ?? 0 };
    });
    return [[node, own] as const];
  });
  return { names: uniqueNames(names), of: new Map(of) };
}
