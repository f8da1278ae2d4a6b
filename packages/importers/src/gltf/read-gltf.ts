import type { AssetFiles } from "../asset-files.ts";
import { type ReadOptions, type Scene, type SceneCamera, uniqueNames } from "../scene.ts";
import type { Track } from "../track.ts";
import { readAnimations } from "./animations.ts";
import { type Gltf, openGltf } from "./document.ts";
import { readLines } from "./lines.ts";
import { readMorphs } from "./morphs.ts";
import { readHierarchy } from "./nodes.ts";
import { readParts } from "./parts.ts";
import { placementsOf } from "./placements.ts";

export async function readGltf(files: AssetFiles, { isReferenced }: ReadOptions = {}): Promise<Scene> {
  const gltf = { ...(await openGltf(files)), isReferenced };
  const hierarchy = readHierarchy(gltf);
  const { nodes, indexOf } = hierarchy;
  const { scenes } = gltf.json;
  if (scenes.length > 1)
    gltf.warnings.add(`Only the meshes of the default scene are read, of ${scenes.length} scenes.`);

  const shown = [...hierarchy.shown.keys()];
  const morphs = readMorphs(gltf, shown);
  const { animations, fovTracks } = readAnimations(gltf, morphs);
  return {
    file: gltf.file,
    nodes,
    ...(await readParts(gltf, shown, indexOf, morphs)),
    lines: readLines(gltf, hierarchy),
    placementCount: placementsOf(gltf, hierarchy).length,
    shapes: morphs.names,
    animations,
    cameras: readCameras(gltf, fovTracks),
    warnings: [...gltf.warnings],
  };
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
