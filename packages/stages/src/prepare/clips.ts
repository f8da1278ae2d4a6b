import { type Clip, type Model, withGaits } from "@crowdfarm/character";
import { canonicalJson, InputError, quote, type Warn } from "@crowdfarm/common";
import type { JobContext } from "@crowdfarm/farm/graph";
import { builtinCharacter, importTakes } from "@crowdfarm/importers";
import {
  copyClip,
  cutClip,
  findHumanoid,
  KeyReducer,
  mirrorClip,
  perform,
  Retargeter,
  type Take,
} from "@crowdfarm/motion";
import type { MadeClip } from "@crowdfarm/spec";
import { loadAsset } from "../assets.ts";
import { Performances } from "./performances.ts";
import type { CharacterParams } from "./plan.ts";
import type { PreparedModel } from "./stored-model.ts";

/** A retargeted clip is reduced to this many metres. */
const TOLERANCE = 0.002;

/** Adds the clips that a character's spec makes. Each replaces any of the character's own that has its name. */
export async function withMadeClips(
  context: JobContext,
  built: Model,
  { map, clips = [] }: CharacterParams,
  warn: Warn,
): Promise<PreparedModel> {
  const model = map ? { ...built, skeleton: { ...built.skeleton, roles: map } } : built;
  if (clips.length === 0) return model;
  const sequenceOf = ({ asset }: MadeClip) => model.clips.find(({ name }) => name === asset);
  const takes = await loadTakes(
    context,
    clips.filter((entry) => !sequenceOf(entry)),
    warn,
  );
  const reducer = new KeyReducer(model);
  const performances = new Performances();
  let retargeter: Retargeter | undefined;

  const cut = (entry: MadeClip): { clip: Clip; tolerance?: number } => {
    const sequence = sequenceOf(entry);
    if (sequence) return { clip: cutClip(model, sequence, entry) };
    if (entry.asset === undefined)
      return {
        clip: cutClip(
          model,
          named(model.clips, entry.name, (clip) => clip),
          entry,
        ),
      };
    const take = named(takes.get(entry.asset) ?? [], entry.name, ({ clip }) => clip);
    // Captures have no ground or heading of their own, and built-in bodies of one skeleton differ in girth.
    const isForOthers = take.captured || (model.capsules && findHumanoid(model.skeleton)) || entry.map;
    const copy = isForOthers ? undefined : copyClip(take.model.skeleton, take.clip, model.skeleton);
    if (copy) return { clip: cutClip(model, withGaits({ ...model, clips: [copy] }).clips[0], entry) };
    retargeter ??= explained("The character cannot take other skeletons' clips", () => new Retargeter(model));
    const performance = explained(`The clip ${quote(entry.as)} cannot be retargeted`, () =>
      performances.get(cutKey(entry), () => perform(take, entry)),
    );
    return { clip: retargeter.retarget(performance), tolerance: TOLERANCE };
  };
  const reduced = (clip: Clip, tolerance?: number) => (tolerance ? reducer.reduce(clip, tolerance) : clip);
  // A cut and its mirror image are made once. A stated tolerance is applied last, so that it holds on either side.
  const cuts = new Map<string, Clip>();
  const make = (entry: MadeClip): Clip => {
    const key = cutKey(entry);
    let whole = cuts.get(key);
    if (!whole) {
      const { clip, tolerance: usual } = cut(entry);
      whole = entry.tolerance === undefined ? reduced(clip, usual) : clip;
      cuts.set(key, whole);
    }
    const sided = entry.mirror ? mirrorClip(model.skeleton, whole) : whole;
    return { ...reduced(sided, entry.tolerance), name: entry.as };
  };
  const gaps: PreparedModel["gaps"] = [];
  const made = clips.flatMap((entry) => {
    try {
      return make(entry);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warn(error.message);
      gaps.push({ clip: entry.as, reason: error.message });
      return [];
    }
  });
  const kept = model.clips.filter(({ name }) => !clips.some(({ as, asset }) => as === name || asset === name));
  return { ...model, clips: [...kept, ...made], ...(gaps.length > 0 && { gaps }) };
}

/** A geometry cache's further clips are imported with it, since they add to its meshes. Each is called by its asset. */
export function loadSequences(context: JobContext, { clips = [] }: CharacterParams) {
  const assets = [...new Set(clips.flatMap((entry) => entry.asset ?? []))];
  return Promise.all(assets.map(async (asset) => ({ as: asset, files: await loadAsset(context, asset) })));
}

function cutKey({ as: _alias, mirror: _mirror, ...cut }: MadeClip): string {
  return canonicalJson(cut);
}

/** Those of the last character that this process prepared, for the next of its cast. */
let latestTakes = new Map<string, Take[]>();

/** Each asset is read once, however many clips are cut from it. */
async function loadTakes(context: JobContext, clips: MadeClip[], warn: Warn): Promise<Map<string, Take[]>> {
  const takes = new Map<string, Take[]>();
  const read = new Map<string, Take[]>();
  for (const asset of new Set(clips.flatMap((entry) => entry.asset ?? []))) {
    if (asset.startsWith("builtin:")) {
      const model = await builtinCharacter(asset, {}, warn);
      takes.set(
        asset,
        model.clips.map((clip) => ({ model, clip, captured: false })),
      );
    } else {
      const names = clips.filter((entry) => entry.asset === asset).map(({ name }) => name);
      const key = canonicalJson([asset, [...new Set(names)]]);
      const imported = latestTakes.get(key) ?? (await importTakes(await loadAsset(context, asset), names));
      takes.set(asset, imported);
      read.set(key, imported);
    }
  }
  latestTakes = read;
  return takes;
}

function named<T>(list: T[], name: string, clipOf: (item: T) => Clip): T {
  const found = list.find((item) => clipOf(item).name === name);
  if (!found) throw new Error(`a file lacks the clip ${name}, which its summary lists`);
  return found;
}

function explained<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${what}: ${error.message}`) : error;
  }
}
