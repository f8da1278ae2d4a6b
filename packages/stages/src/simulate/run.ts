import { gaitAtSpeed, type Model, whichLoop } from "@crowdfarm/character";
import { quote, type Warn } from "@crowdfarm/common";
import { packChunk } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { readTable } from "@crowdfarm/importers";
import { type CastClip, type CastMember, makeRandom, solvers } from "@crowdfarm/solvers";
import { tintedMaterials } from "@crowdfarm/usd";
import { loadAsset } from "../assets.ts";
import { gatherWarnings, writeData } from "../data.ts";
import { loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { type CacheHeader, chunkOutput } from "./load.ts";
import { CACHE_CHUNK, type SimulateParams } from "./plan.ts";

export async function simulate(context: JobContext<SimulateParams>): Promise<Outputs> {
  const { solver, params, layer, seed, fps, first, last, cast, set, curves } = context.params;
  const warnings = gatherWarnings(context);
  const pieces = await loadSet(
    context,
    set.map(({ use }) => use),
  );
  const models = await Promise.all(cast.map((_, character) => loadModel(context, role.character(0, character))));
  const members = cast.map(({ name, weight, clips }, character) => {
    const model = models[character];
    return { name, weight, model, clips: clips.map((clip) => castClip(model, clip)) };
  });
  for (const member of members) checkMember(member, params.tint !== undefined, warnings.warn);
  const { agents, frameAt } = await solvers[solver]({
    // The solver's own schema parsed these before the shot was planned.
    params: params as never,
    cast: members,
    first,
    last,
    fps,
    random: makeRandom(seed, layer),
    setPiece: (name) => pieces[set.findIndex((piece) => piece.name === name)],
    curve: (name) => curves[curves.findIndex((curve) => curve.name === name)],
    table: async (asset) => readTable(await loadAsset(context, asset)),
    warn: warnings.warn,
  });

  const header: CacheHeader = { agents, firstFrame: first - 1, chunkSize: CACHE_CHUNK };
  const outputs: Outputs = { header: await writeData(context, header) };
  for (let chunk = 0, from = header.firstFrame; from <= last + 1; chunk++, from += CACHE_CHUNK) {
    const to = Math.min(from + CACHE_CHUNK - 1, last + 1);
    outputs[chunkOutput(chunk)] = await writeData(context, packChunk(agents, from, to, frameAt));
  }
  context.log(`${agents.ids.length} agents over frames ${first} to ${last}`);
  return { ...outputs, warnings: await warnings.write() };
}

function castClip(model: Model, { name, speed, weight }: SimulateParams["cast"][number]["clips"][number]): CastClip {
  const index = model.clips.findIndex((clip) => clip.name === name);
  if (index < 0) throw new Error(`the prepared character lacks the clip ${name}, which its summary lists`);
  const clip = model.clips[index];
  if (speed === undefined) return { index, clip, weight, gait: clip.gait };
  return { index, clip, weight, gait: speed > 0 && clip.duration > 0 ? gaitAtSpeed(model, clip, speed) : undefined };
}

function checkMember({ name, model, clips }: CastMember, isTinted: boolean, warn: Warn): void {
  if (isTinted && tintedMaterials(model).length === 0) {
    warn(`${quote(name)} has no untextured material, so its tint shows only where your own shader reads primvars:tint`);
  }
  const played = clips.map(({ clip }) => clip);
  for (const [i, loops] of whichLoop(model, played).entries()) {
    if (loops) continue;
    warn(
      `the clip ${quote(played[i].name)} of ${quote(name)} does not end in its first pose, so it pops as it repeats`,
    );
  }
}
