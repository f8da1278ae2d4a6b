import { type Model, stillModel } from "@crowdfarm/character";
import type { Warn } from "@crowdfarm/common";
import { quote, suggest } from "@crowdfarm/common";
import { assemble } from "./assemble.ts";
import type { AssetFiles } from "./asset-files.ts";
import { fileFault } from "./faults.ts";
import { readScene } from "./read-scene.ts";
import { type Animation, channelsTogether, lineageOf, type Scene, SHAPE } from "./scene.ts";
import { keyedRange } from "./track.ts";

export interface SetPieceOptions {
  /** The animation to play, or false for none. By default they all play at once. */
  animation?: string | false;
  loop?: boolean;
}

/** A still piece has one joint and no clip. One that is animated has exactly one clip. */
export async function importSetPiece(
  files: AssetFiles,
  { animation, loop }: SetPieceOptions,
  warn: Warn,
): Promise<Model> {
  const scene = await readScene(files, { sequence: { asFiled: loop ? "loop" : "once", tolerance: 0 } });
  const { file, parts } = scene;
  if (parts.length === 0) throw fileFault(file, "it has no meshes.");
  for (const warning of scene.warnings) warn(`${quote(file)}: ${warning}`);
  for (const material of scene.materials) material.tinted = false;

  const playing = animation === false ? [] : chosenAnimations(scene, animation);
  const channels = channelsTogether(playing);
  if (playing.length > 1 && channels.length < playing.flatMap((each) => each.channels).length) {
    warn(`${quote(file)}: Several animations move the same node, and the first wins. Choose one with "animation".`);
  }

  if (!playing.some(movesMeshes(scene))) return stillModel(assemble(scene, [parts], []));
  const [start, end] = keyedRange(channels.map(({ track }) => track)) ?? [0, 0];
  const name = playing.length === 1 ? playing[0].name : "all";
  return assemble(scene, [parts], [{ name, start, end, channels }]);
}

/** An animation may move only the file's camera. */
export function movesMeshes({ parts, nodes }: Scene): (animation: Animation) => boolean {
  const carriers = new Set(parts.flatMap(({ binds }) => binds.flatMap(({ node }) => lineageOf(nodes, node))));
  return ({ channels }) => channels.some(({ node }) => node === SHAPE || carriers.has(node));
}

function chosenAnimations({ file, animations }: Scene, name?: string): Animation[] {
  if (name === undefined) return animations;
  const named = animations.filter((animation) => animation.name === name);
  if (named.length > 0) return named;
  const names = animations.map((animation) => animation.name);
  throw fileFault(file, `it has no animation ${quote(name)}. ${suggest(name, names)}`);
}
