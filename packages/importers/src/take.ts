import { type Clip, type Model, withGaits } from "@crowdfarm/character";
import { identityAffine } from "@crowdfarm/geometry";
import type { Take } from "@crowdfarm/motion";
import { assemble } from "./assemble.ts";
import type { AssetFiles } from "./asset-files.ts";
import { readBvh } from "./bvh/read-bvh.ts";
import { fileFault } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { readScene } from "./read-scene.ts";

/** Some clips of a BVH, glTF or USD file, by default all, to be played by other characters. The file needs no mesh. */
export async function importTakes(files: AssetFiles, names?: readonly string[]): Promise<Take[]> {
  if (formatOf(files.main) === "bvh") {
    const { skeleton, clip } = readBvh(files);
    const model: Model = { skeleton, clips: [withoutCalibration(clip)], lods: [[]], materials: [], textures: [] };
    return [{ model, clip: model.clips[0], captured: true }];
  }
  const scene = await readScene(files);
  const animations = scene.animations.filter(({ name }) => names?.includes(name) ?? true);
  if (scene.nodes.length === 0) throw fileFault(scene.file, "it has no skeleton.");
  // With no skin to list the joints, any node may be one.
  const model = scene.parts.some((part) => part.skinned)
    ? withGaits(assemble(scene, [scene.parts], animations))
    : assemble(
        scene,
        [[]],
        animations,
        scene.nodes.map((_, node) => ({ node, matrix: identityAffine() })),
      );
  return model.clips.map((clip) => ({ model, clip, captured: false }));
}

/** Many captures start with one frame of a T pose. It is told by how far it is from the next, and replaced by that. */
function withoutCalibration(clip: Clip): Clip {
  const { times, poses } = clip;
  if (times.length < 3) return clip;
  const size = poses.length / times.length;
  const change = (key: number) => {
    let sum = 0;
    for (let at = key * size; at < (key + 1) * size; at++) sum += Math.abs(poses[at + size] - poses[at]);
    return sum;
  };
  return change(0) > 10 * change(1) + 1 ? { ...clip, poses: poses.slice().copyWithin(0, size, 2 * size) } : clip;
}
