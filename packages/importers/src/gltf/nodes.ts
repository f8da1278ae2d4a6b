import { quote } from "@crowdfarm/common";
import { makeTransform, matrixOf, normalizeQuat, productOf, ROTATION } from "@crowdfarm/geometry";
import type { Node } from "@gltf-transform/core";
import type { Visibility } from "@gltf-transform/extensions";
import type { SceneNode } from "../scene.ts";
import type { Gltf } from "./document.ts";

export interface Hierarchy {
  /** Parents first. */
  nodes: SceneNode[];
  /** Into `nodes`. */
  indexOf: ReadonlyMap<Node, number>;
  /** Those of the default scene that are visible, each with the matrix from its space to the world's. */
  shown: ReadonlyMap<Node, Float64Array>;
}

export function readHierarchy(gltf: Gltf): Hierarchy {
  const listed = gltf.document.getRoot().listNodes();
  const sources = gltf.order.map((node) => listed[node]);
  const indexOf = new Map(sources.map((node, index) => [node, index]));
  const nodes = readNodes(gltf, sources, indexOf);

  // A file without scenes is a library of nodes, and shows them all.
  const { scenes, scene = 0 } = gltf.json;
  const roots = new Set(scenes[scene]?.nodes ?? gltf.order);
  const inScene: boolean[] = [];
  const visible: boolean[] = [];
  const matrices: Float64Array[] = [];
  nodes.forEach(({ parent, transform }, i) => {
    inScene.push(roots.has(gltf.order[i]) || (parent >= 0 && inScene[parent]));
    const isOn = sources[i].getExtension<Visibility>("KHR_node_visibility")?.getVisible() ?? true;
    visible.push(isOn && (parent < 0 || visible[parent]));
    matrices.push(parent < 0 ? matrixOf(transform) : productOf(matrices[parent], matrixOf(transform)));
  });
  const shown = sources.flatMap((node, i) => (inScene[i] && visible[i] ? [[node, matrices[i]] as const] : []));
  return { nodes, indexOf, shown: new Map(shown) };
}

function readNodes(gltf: Gltf, sources: Node[], indexOf: ReadonlyMap<Node, number>): SceneNode[] {
  const joints = [...new Set(gltf.json.skins.flatMap((skin) => skin.joints))];
  const jointNumbers = new Map(joints.map((node, joint) => [node, joint]));
  return sources.map((source, i) => {
    const index = gltf.order[i];
    const joint = jointNumbers.get(index);
    const name = source.getName() || (joint === undefined ? `node${index}` : `joint${joint}`);
    // A matrix with no scale along an axis has no rotation to find.
    const rotation = source.getRotation();
    const hasRotation = rotation.every(Number.isFinite);
    const transform = makeTransform(source.getTranslation(), hasRotation ? rotation : undefined, source.getScale());
    normalizeQuat(transform, ROTATION);

    const stated = gltf.json.nodes[index].matrix?.filter((_, at) => at % 4 < 3).slice(0, 9);
    const kept = matrixOf(transform);
    if (stated?.some((value, at) => Math.abs(value - kept[at]) > 1e-3 * Math.hypot(...stated))) {
      gltf.warnings.add(`The shear in the matrix of node ${quote(name)} is not read.`);
    }
    const parent = source.getParentNode();
    return { name, parent: (parent && indexOf.get(parent)) ?? -1, transform, isJoint: joint !== undefined };
  });
}
