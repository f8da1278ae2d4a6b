import { type Mesh, transformMesh } from "@crowdfarm/character";
import { identityAffine, inverseOf, matrixOf, productOf } from "@crowdfarm/geometry";
import type { Bind, Part, SceneNode } from "./scene.ts";

/** How far two bind matrices may differ and still be one, as a part of their largest term. */
const SAME_BIND = 1e-5;

/** Restates a bind against the nearest node, at or above its own, that `stopsAt`; or else against the world. */
export function liftBind(nodes: readonly SceneNode[], bind: Bind, stopsAt: (node: number) => boolean): Bind {
  let { node, matrix } = bind;
  for (; node >= 0 && !stopsAt(node); node = nodes[node].parent) {
    matrix = productOf(matrixOf(nodes[node].transform), matrix);
  }
  return { node, matrix };
}

/**
 * Brings parts into one mesh space, in which they stand as in the rest pose, so that one inverse bind for each node
 * serves them all. A node gets a second only when skins were really bound to it in different poses.
 */
export class Binder {
  /** The joints of the meshes that `bind` returns count within these. */
  readonly binds: Bind[] = [];
  readonly #bindsOfNode = new Map<number, number[]>();
  readonly #nodes: readonly SceneNode[];
  readonly #moves: (node: number) => boolean;

  /** `moves` tells the nodes that can carry a rigid part. */
  constructor(nodes: readonly SceneNode[], moves: (node: number) => boolean) {
    this.#nodes = nodes;
    this.#moves = moves;
  }

  bind(part: Part): Mesh[] {
    if (part.skinned) return this.#bindSkin(part);
    const { node, matrix } = liftBind(this.#nodes, part.binds[0], this.#moves);
    const toMeshSpace = this.#meshSpaceOf(node);
    const joint = this.#add(node, inverseOf(toMeshSpace) ?? identityAffine());
    const placement = productOf(toMeshSpace, matrix);
    return part.meshes.map((mesh) => ({ ...transformMesh(mesh, placement), joints: mesh.joints.map(() => joint) }));
  }

  #bindSkin({ meshes, binds }: Part): Mesh[] {
    const weighted = new Set(
      meshes.flatMap(({ joints, weights }) => [...new Set(joints.filter((_, i) => weights[i] > 0))]),
    );
    const used = [...weighted].sort((a, b) => binds[a].node - binds[b].node);
    const anchor = binds[used.find((joint) => this.#bindsOfNode.has(binds[joint].node)) ?? used[0]];
    const placement = productOf(this.#meshSpaceOf(anchor.node), anchor.matrix);
    const back = inverseOf(placement) ?? identityAffine();
    const renumbered = new Map(
      used.map((joint) => [joint, this.#add(binds[joint].node, productOf(binds[joint].matrix, back))]),
    );
    return meshes.map((mesh) => ({
      ...transformMesh(mesh, placement),
      joints: mesh.joints.map((joint) => renumbered.get(joint) ?? 0),
    }));
  }

  /** From a node's space to the meshes'. It can always be inverted. */
  #meshSpaceOf(node: number): Float64Array {
    const [first] = this.#bindsOfNode.get(node) ?? [];
    if (first !== undefined) return inverseOf(this.binds[first].matrix) ?? identityAffine();
    const world = liftBind(this.#nodes, { node, matrix: identityAffine() }, () => false).matrix;
    return inverseOf(world) ? world : identityAffine();
  }

  #add(node: number, matrix: Float64Array): number {
    const tolerance = SAME_BIND * Math.max(...matrix.map(Math.abs));
    const known = this.#bindsOfNode.get(node) ?? [];
    const same = known.find((i) =>
      this.binds[i].matrix.every((value, at) => Math.abs(value - matrix[at]) <= tolerance),
    );
    if (same !== undefined) return same;
    this.#bindsOfNode.set(node, [...known, this.binds.length]);
    return this.binds.push({ node, matrix }) - 1;
  }
}
