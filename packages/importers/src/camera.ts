import { quote, suggest, type Warn } from "@crowdfarm/common";
import {
  clamp,
  DEGREES,
  lastAtOrBefore,
  lerp,
  lerpVec3,
  matrixOf,
  productOf,
  quatFromEuler,
  type RotationOrder,
  slerp,
} from "@crowdfarm/geometry";
import type { AssetFiles } from "./asset-files.ts";
import { type ChanKey, readChan } from "./chan.ts";
import { blamingFile, fileFault } from "./faults.ts";
import { formatOf } from "./formats.ts";
import { aimOf, type ImportedCamera } from "./imported-camera.ts";
import { readScene } from "./read-scene.ts";
import { type Channel, channelsTogether, lineageOf, type Scene, type SceneCamera } from "./scene.ts";
import { keyedRange, sampleTrack } from "./track.ts";
import { camerasOf, usdCamera } from "./usd/camera.ts";
import { Stage } from "./usd/stage.ts";

export interface CameraOptions {
  /** Which camera of a glTF or USD file; by default the first. */
  name?: string;
  /** Of a .chan file; by default Nuke's, ZXY. */
  rotationOrder?: RotationOrder;
  fps: number;
  /** Told of what a USD camera has that is not carried over. */
  warn?: Warn;
}

export async function importCamera(files: AssetFiles, options: CameraOptions): Promise<ImportedCamera> {
  const format = formatOf(files.main);
  if (format === "chan") return chanCamera(readChan(files), options.rotationOrder ?? "ZXY");
  if (format === "usd") {
    const cameras = await blamingFile(files.main, () => camerasOf(new Stage(files)));
    return usdCamera(chosenCamera(files.main, cameras, options.name).prim, options.fps, options.warn);
  }
  if (format !== "gltf") throw fileFault(files.main, "it cannot hold a camera. Use USD, glTF or a Nuke .chan file.");
  const scene = await readScene(files);
  return gltfCamera(scene, chosenCamera(scene.file, scene.cameras, options.name), options.fps);
}

function chanCamera(keys: ChanKey[], order: RotationOrder): ImportedCamera {
  const frames = keys.map((key) => key.frame - keys[0].frame);
  return {
    at(frame) {
      const index = lastAtOrBefore(frames, frame);
      const from = keys[index];
      const to = keys[index + 1] ?? from;
      const t = to === from ? 0 : clamp((frame - frames[index]) / (to.frame - from.frame), 0, 1);
      // Between neighbouring frames a jump in the angles is a wrap or a gimbal flip, so the camera takes the shorter
      // arc. Across a gap the angles themselves are interpolated, as in Nuke, so it can turn by more than half a circle.
      const orientation = quatFromEuler(lerpVec3(from.rotation, to.rotation, t), order);
      if (to.frame - from.frame <= 1) {
        slerp(quatFromEuler(from.rotation, order), 0, quatFromEuler(to.rotation, order), 0, t, orientation, 0);
      }
      const verticalFov = from.verticalFov && to.verticalFov && lerp(from.verticalFov, to.verticalFov, t);
      return { position: lerpVec3(from.position, to.position, t), orientation, verticalFov };
    },
  };
}

function chosenCamera<Camera extends { name: string }>(file: string, cameras: Camera[], name?: string): Camera {
  if (cameras.length === 0) throw fileFault(file, "it has no camera. Export it with cameras included.");
  if (name === undefined) return cameras[0];
  const named = cameras.find((camera) => camera.name === name);
  if (named) return named;
  const names = cameras.map((camera) => camera.name);
  throw fileFault(file, `it has no camera ${quote(name)}. ${suggest(name, names)}`);
}

/** The channels that move a camera or the nodes above it, and the times of its first and last key. */
export function motionOf(scene: Scene, camera: SceneCamera): { channels: Channel[]; keyed?: [number, number] } {
  const lineage = new Set(lineageOf(scene.nodes, camera.node));
  const channels = channelsTogether(scene.animations).filter(({ node }) => lineage.has(node));
  const tracks = channels.map(({ track }) => track);
  if (camera.lens?.fovTrack) tracks.push(camera.lens.fovTrack);
  return { channels, keyed: keyedRange(tracks) };
}

function gltfCamera(scene: Scene, camera: SceneCamera, fps: number): ImportedCamera {
  const fault = (cause: string) => fileFault(scene.file, `camera ${quote(camera.name)} ${cause}`);
  const { lens } = camera;
  if (!lens) throw fault("is orthographic. Use a perspective camera.");
  const { channels, keyed: [firstKey] = [0] } = motionOf(scene, camera);
  const fromRoot = lineageOf(scene.nodes, camera.node).reverse();

  const at = (frame: number) => {
    const time = firstKey + frame / fps;
    const locals = fromRoot.map((node) => {
      const transform = [...scene.nodes[node].transform];
      for (const { track, offset } of channels.filter((channel) => channel.node === node)) {
        sampleTrack(track, time, transform, offset);
      }
      return matrixOf(transform);
    });
    const aim = aimOf(productOf(...locals));
    if (!aim) throw fault("is scaled to nothing, so it looks nowhere. Give it a scale of 1.");

    const fov = [lens.verticalFov];
    if (lens.fovTrack) sampleTrack(lens.fovTrack, time, fov, 0);
    if (fov[0] <= 0 || fov[0] >= Math.PI) throw fault("has a field of view that is not between 0 and 180 degrees.");
    return { ...aim, verticalFov: fov[0] / DEGREES };
  };
  // Exporters write 0 for what they do not know.
  return { at, aspectRatio: lens.aspectRatio || undefined, near: lens.near || undefined, far: lens.far || undefined };
}
