import { whichLoop } from "@crowdfarm/character";
import { makeRandom, quote, remembering, type Warn } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { readPoints } from "@crowdfarm/importers";
import { qualifiedName } from "@crowdfarm/place/plan";
import {
  type CastMember,
  Guide,
  type OtherLayer,
  type SolverInput,
  Spool,
  solvers,
  withCarrots,
  withContacts,
  withMotion,
  withoutTurns,
  withPlantedFeet,
  withTravel,
} from "@crowdfarm/solvers";
import { tintedMaterials } from "@crowdfarm/usd";
import { loadAsset } from "../assets.ts";
import { gatherWarnings, namingLayer } from "../messages.ts";
import { loadModel, loadSet } from "../prepare/load.ts";
import { role } from "../roles.ts";
import { castClip, castNamed, checkMade } from "./cast.ts";
import { loadCurves } from "./curves.ts";
import type { SimulateParams } from "./plan.ts";
import { loadBuildings, loadOtherLayers } from "./surroundings.ts";
import { writeCache } from "./write.ts";

export function simulate(context: JobContext<SimulateParams>): Promise<Outputs> {
  const spool = new Spool(context.scratch);
  return namingLayer(context.params, () => simulateLayer(context, spool)).finally(() => spool.close());
}

async function simulateLayer(context: JobContext<SimulateParams>, spool: Spool): Promise<Outputs> {
  const { solver, params, layer, element, seed, fps, first, last, cast, set, motion, carrots, contacts, travel } =
    context.params;
  const warnings = gatherWarnings(context);
  const pieces = await loadSet(
    context,
    set.map(({ use }) => use),
  );
  const models = await Promise.all(cast.map((_, character) => loadModel(context, role.character(0, character))));
  const members = cast.map(({ clips, named, ...member }, character) => {
    const model = models[character];
    const played = [...clips, ...named.map(([, clip]) => clip)].map(({ name }) => name);
    checkMade(model, played, quote(member.name));
    return { ...member, model, clips: clips.map((clip) => castClip(model, clip)), named: castNamed(model, named) };
  });
  for (const member of members) checkMember(member, params.tint !== undefined, warnings.warn);
  const [others, buildings] = await Promise.all([
    loadOtherLayers(context, spool),
    loadBuildings(context, warnings.warn),
  ]);
  const curves = await loadCurves(context);
  const setPiece = (name: string) => pieces[set.findIndex((piece) => piece.name === name)];
  const input: SolverInput<never> = {
    // The solver's own schema parsed these before the shot was planned.
    params: params as never,
    cast: members,
    first,
    last,
    fps,
    random: makeRandom(seed, qualifiedName(element, layer)),
    setPiece,
    guide: remembering((name: string) => new Guide(setPiece(name))),
    set: pieces.filter((_, piece) => set[piece].isScenery),
    curves: (name) => curves.get(name) ?? [],
    layer: (name) => others.get(name) as OtherLayer,
    buildings: (name) => buildings.get(name) ?? [],
    table: async (asset, rate) => readPoints(await loadAsset(context, asset), warnings.warn, rate),
    spool,
    warn: warnings.warn,
  };
  const solved = carrots
    ? withCarrots(await solvers[solver]({ ...input, cast: withoutTurns(members) }), carrots, input)
    : await solvers[solver](input);
  const sequenced = motion ? withMotion(solved, motion, input) : solved;
  const measured = travel ? withTravel(sequenced, fps) : sequenced;
  const planted = withPlantedFeet({ ...measured, groundAt: solved.groundAt }, input);
  const simulation = contacts ? withContacts(planted, contacts, input) : planted;

  const outputs = await writeCache(context, simulation, first, last);
  context.log(`${simulation.agents.ids.length} agents over frames ${first} to ${last}`);
  return { ...outputs, warnings: await warnings.write() };
}

function checkMember({ name, model, clips }: CastMember, isTinted: boolean, warn: Warn): void {
  if (isTinted && tintedMaterials(model).length === 0) {
    warn(`${quote(name)} has no untextured material, so its tint shows only where your own shader reads primvars:tint`);
  }
  const played = clips.map(({ clip }) => clip);
  for (const [i, loops] of whichLoop(model, played).entries()) {
    if (loops) continue;
    warn(
      `the clip ${quote(played[i].name)} of ${quote(name)} does not end in its first pose, so it pops as it repeats. For a take, set loop: true in the character's clips`,
    );
  }
}
