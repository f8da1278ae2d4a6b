import {
  boxModel,
  type Model,
  mirrorModel,
  stillModel,
  triangleCount,
  withSecondaryMotion,
} from "@crowdfarm/character";
import type { Warn } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { builtinCharacter, importCharacter, importSetPiece } from "@crowdfarm/importers";
import { linearColor } from "@crowdfarm/solvers/color";
import { standsModel } from "@crowdfarm/solvers/stands";
import { loadAsset } from "../assets.ts";
import { writeData } from "../data.ts";
import { gatherWarnings, namingLayer } from "../messages.ts";
import { prepareCamera } from "./camera.ts";
import { loadSequences, withMadeClips } from "./clips.ts";
import { preparePlacements } from "./placements.ts";
import type { CharacterParams, PrepareParams, SetPieceParams } from "./plan.ts";
import { packModel } from "./stored-model.ts";

export async function prepare(context: JobContext<PrepareParams>): Promise<Outputs> {
  const { params } = context;
  const { warn, write } = gatherWarnings(context);
  if (params.kind === "camera") {
    return { camera: await writeData(context, await prepareCamera(context, params, warn)), warnings: await write() };
  }
  if (params.kind === "placements") {
    const placements = await namingLayer(params, () => preparePlacements(context, params, warn));
    context.log(`${placements.list.length} placements`);
    return { placements: await writeData(context, placements), warnings: await write() };
  }
  const posed = await (params.kind === "character"
    ? character(context, params, warn)
        .then((built): Model => (params.isReferenced ? { ...built, isReferenced: true } : built))
        .then((built) => withMadeClips(context, built, params, warn))
        .then((built) => (params.mirror ? mirrorModel(built) : built))
    : setPiece(context, params, warn));
  // Last, so that hair and coat tails swing in every clip, wherever it came from.
  const model = params.kind === "character" && params.recipe ? withSecondaryMotion(posed) : posed;
  const triangles = model.lods.map(triangleCount).join(", ");
  context.log(`${model.skeleton.joints.length} joints, ${model.clips.length} clips, ${triangles} triangles`);
  const stored = packModel(model, params.kind === "character" ? params.clips : []);
  const outputs = { model: await writeData(context, stored), warnings: await write() };
  const mayHaveFarBody = params.kind === "character" && params.recipe;
  return mayHaveFarBody ? { ...outputs, materials: await writeData(context, model.materials) } : outputs;
}

async function character(context: JobContext, params: CharacterParams, warn: Warn): Promise<Model> {
  const { asset, height, rotation, hide, tintMaterials, sockets, recipe, shapes, isReferenced, mirror } = params;
  const tints = Object.fromEntries(
    Object.entries(params.tints ?? {}).map(([name, color]) => [name, linearColor(color)]),
  );
  const options = { height, rotation, hide, tintMaterials, sockets, recipe, shapes, tints, isReferenced, mirror };
  if (asset.startsWith("builtin:")) return builtinCharacter(asset, options, warn);
  const lods = params.lods && (await Promise.all(params.lods.map((lod) => loadAsset(context, lod))));
  const files = await loadAsset(context, asset);
  const clips = /\.obj$/i.test(files.main) ? await loadSequences(context, params) : undefined;
  return importCharacter(files, { ...options, lods, sequence: { ...params.sequence, clips } }, warn);
}

async function setPiece(context: JobContext, params: SetPieceParams, warn: Warn): Promise<Model> {
  const { asset, box, bowl, animation, loop } = params;
  if (asset?.startsWith("builtin:")) return asSetPiece(await builtinCharacter(asset, {}, warn), animation);
  if (asset !== undefined) return importSetPiece(await loadAsset(context, asset), { animation, loop }, warn);
  if (bowl) return standsModel(bowl);
  if (!box) throw new Error("a set piece has no shape");
  return boxModel(box);
}

function asSetPiece(character: Model, animation: SetPieceParams["animation"]): Model {
  const model = {
    ...character,
    lods: character.lods.slice(0, 1),
    clips: character.clips.filter(({ name }) => name === animation),
    materials: character.materials.map((material) => ({ ...material, tinted: false })),
  };
  return model.clips.length > 0 ? model : stillModel(model);
}
