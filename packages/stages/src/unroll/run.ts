import { placementTransform } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { withNeighbours } from "@crowdfarm/geometry";
import type { PlacedSet } from "@crowdfarm/place";
import { parseFrames } from "@crowdfarm/spec";
import {
  type Files,
  type Sample,
  writeCharacter,
  writeElementSets,
  writeReferencedPiece,
  writeScene,
  writeSetPiece,
} from "@crowdfarm/usd";
import { readData, writeFiles } from "../data.ts";
import { loadCamera, loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { loadBodies, unrollCast } from "./bodies.ts";
import { unrollClip } from "./clip.ts";
import { timelineOf, unrollLayer } from "./layer.ts";
import { type ElementsPart, type ScenePart, type SetPiecePart, type UnrollParams, unrollRole } from "./parts.ts";

export async function unroll(context: JobContext<UnrollParams>): Promise<Outputs> {
  const { params } = context;
  switch (params.part) {
    case "character":
      return writeFiles(context, writeCharacter(params, await loadModel(context, unrollRole.character)));
    case "cast":
      return unrollCast(context, params);
    case "set":
      return writeFiles(context, await unrollSetPiece(context, params));
    case "reference":
      return writeFiles(context, writeReferencedPiece({ ...params, timeline: timelineOf(params.timed) }));
    case "elements":
      return writeFiles(context, await unrollElements(context, params));
    case "scene":
      return writeFiles(context, await unrollScene(context, params));
    case "clip":
      return unrollClip(context, params);
    case "promoted":
      return writeFiles(context, await (await import("./promoted.ts")).unrollPromoted(context, params));
    case "layer":
      return unrollLayer(context, params);
  }
}

function sampled<T>(frames: string, valueOn: (frame: number) => T): Sample<T>[] {
  return withNeighbours(parseFrames(frames)).map((frame) => [frame, valueOn(frame)]);
}

async function unrollSetPiece(context: JobContext, { name, element, use, timed }: SetPiecePart): Promise<Files> {
  const [piece] = await loadSet(context, [use]);
  const animation = timed && {
    timeline: timelineOf(timed),
    poses: sampled(timed.frames, (frame) => piece.pose(frame)),
  };
  return writeSetPiece({ name, element }, piece.model, animation);
}

async function unrollElements(context: JobContext, { name, elements }: ElementsPart): Promise<Files> {
  return writeElementSets({
    layer: name,
    elements: elements.map((element) => ({
      ...element,
      pieces: element.pieces.map((piece) => ({ name: piece.name, transform: placementTransform(piece.keys, 0) })),
    })),
    instances: await readData<PlacedSet[]>(context, role.crowd(0), "sets"),
  });
}

async function unrollScene(context: JobContext, params: ScenePart): Promise<Files> {
  const { frames } = params;
  const [used, optional] = [await loadBodies(context), new Set(params.optional)];
  const characters = params.characters.filter((name) => used.has(name) || !optional.has(name));
  const set = params.set.map(({ name, keys }) => ({
    name,
    transforms: sampled(frames, (frame) => placementTransform(keys, frame)),
  }));
  return writeScene({ ...params, timeline: timelineOf(params), camera: await loadCamera(context), set, characters });
}
