export { writeCharacter } from "./character.ts";
export { writeInstancer } from "./instancer.ts";
export { writeClip } from "./instancer-clip.ts";
export type { Files, Sample, Timeline } from "./layer.ts";
export { tintedMaterials } from "./materials.ts";
export { CAMERA_PATH, layerPath, SCENE_FILE } from "./paths.ts";
export { writeScene } from "./scene.ts";
export { writeSetPiece } from "./set-piece.ts";
