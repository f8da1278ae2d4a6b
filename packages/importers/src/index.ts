export type { AssetFiles } from "./asset-files.ts";
export { builtinCharacter } from "./builtin.ts";
export { type CameraOptions, type ImportedCamera, importCamera } from "./camera.ts";
export { type CharacterOptions, importCharacter } from "./character.ts";
export { collectAsset } from "./collect.ts";
export { isRecipeFile, mainBytes } from "./formats.ts";
export { probeAsset } from "./probe.ts";
export { importSetPiece, type SetPieceOptions } from "./set-piece.ts";
export { readTable, type Table } from "./table.ts";
