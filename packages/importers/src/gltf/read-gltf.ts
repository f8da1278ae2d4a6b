import { quote } from "@crowdfarm/common";
import { makeTransform, matrixOf, normalizeQuat, ROTATION } from "@crowdfarm/geometry";
import type { Node } from "@gltf-transform/core";
import type { Visibility } from "@gltf-transform/extensions";
import type { AssetFiles } from "../asset-files.ts";
import { type Scene, type SceneCamera, type SceneNode, uniqueNames } from "../scene.ts";
import type { Track } from "../track.ts";
import { readAnimations } from "./animations.ts";
import { type Gltf, openGltf } from "./document.ts";
import { readMorphs } from "./morphs.ts";
import { readParts } from "./parts.ts";

export async function readGltf(files: AssetFiles): Promise<Scene> {
  const gltf = await openGltf(files);
  const listed = gltf.document.getRoot().listNodes();
  const sources = gltf.order.map((node) => listed[node]);
  const indexOf = new Map(sources.map((node, index) => [node, index]));
  const nodes = readNodes(gltf, sources, indexOf);

  // A file without scenes is a library of nodes, and shows them all.
  const { scenes, scene = 0 } = gltf.json;
  const roots = new Set(scenes[scene]?.nodes ?? gltf.order);
  const inScene: boolean[] = [];
  const visible: boolean[] = [];
  nodes.forEach(({ parent }, i) => {
    inScene.push(roots.has(gltf.order[i]) || (parent >= 0 && inScene[parent]));
    const isOn = sources[i].getExtension<Visibility>("KHR_node_visibility")?.getVisible() ?? true;
    visible.push(isOn && (parent < 0 || visible[parent]));
  });
  if (scenes.length > 1)
    gltf.warnings.add(`Only the meshes of the default scene are read, of ${scenes.length} scenes.`);

  const shown = sources.filter((_, i) => inScene[i] && visible[i]);
  const morphs = readMorphs(gltf, shown);
  const { animations, fovTracks } = readAnimations(gltf, morphs);
  return {
    file: gltf.file,
    nodes,
    ...(await readParts(gltf, shown, indexOf, morphs)),
    shapes: morphs.names,
    animations,
    cameras: readCameras(gltf, fovTracks),
    warnings: [...gltf.warnings],
  };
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

/** In the order of their nodes in the file. */
function readCameras({ json, order }: Gltf, fovTracks: ReadonlyMap<number, Track>): SceneCamera[] {
  const cameras = json.nodes.flatMap(({ name, camera }, index) => {
    if (camera === undefined) return [];
    const { name: ownName = "", perspective } = json.cameras[camera];
    const lens = perspective && {
      verticalFov: perspective.yfov,
      fovTrack: fovTracks.get(camera),
      aspectRatio: perspective.aspectRatio,
      near: perspective.znear,
      far: perspective.zfar,
    };
    return [{ name: name || ownName || `camera${camera}`, node: order.indexOf(index), lens }];
  });
  const names = uniqueNames(cameras.map(({ name }) => name));
  return cameras.map((camera, i) => ({ ...camera, name: names[i] }));
}
