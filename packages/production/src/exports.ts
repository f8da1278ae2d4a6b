// A run's results in the forms that other tools take.
import { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { quote, suggest } from "@crowdfarm/common";
import type { Manifest } from "@crowdfarm/spec";
import type { HandOff } from "@crowdfarm/spec/api";
import { openCueSpec, openJobTemplate, particlesCsv } from "@crowdfarm/stages/hand-off";
import type { Caller } from "./caller.ts";
import { ConflictError, NotFoundError } from "./errors.ts";
import { findResult, repairer } from "./results.ts";
import { findRun, notAShot } from "./runs.ts";
import type { Studio } from "./studio.ts";

async function manifestOf(studio: Studio, caller: Caller, runId: string): Promise<Manifest> {
  if ((await findRun(studio, caller, runId)).kind !== "shot") throw notAShot(runId);
  const { open } = await findResult(studio, caller, runId, "manifest.json");
  return (await json(await open())) as Manifest;
}

export async function exportOpenJob(studio: Studio, caller: Caller, runId: string, handOff: HandOff) {
  return openJobTemplate(await manifestOf(studio, caller, runId), handOff);
}

export async function exportOpenCue(
  studio: Studio,
  caller: Caller,
  runId: string,
  handOff: HandOff & { user?: string },
) {
  return openCueSpec(await manifestOf(studio, caller, runId), handOff, handOff.user ?? caller.user);
}

export async function exportParticles(studio: Studio, caller: Caller, runId: string, layer: string): Promise<Readable> {
  const layers = (await manifestOf(studio, caller, runId)).layers.map(({ name }) => name);
  if (!layers.includes(layer))
    throw new NotFoundError(`Run ${runId} has no layer ${quote(layer)}. ${suggest(layer, layers)}`);
  const run = await findRun(studio, caller, runId);
  // A layer of placements has no simulation of its own.
  const outputs =
    (await studio.farm.getOutputs(runId, `simulate/${layer}`)) ??
    (await studio.farm.getOutputs(runId, `place/${layer}`));
  if (!outputs) throw new ConflictError(`Run ${runId} is ${run.state}, and must simulate ${quote(layer)} again first.`);
  const read = (sha256: string) =>
    studio.store.read(sha256).catch(repairer(studio, run, sha256, `The simulation of ${quote(layer)}`));

  async function* paced(pieces: AsyncIterable<string>) {
    for await (const piece of pieces) {
      yield piece;
      await nextTurn();
    }
  }
  return Readable.from(paced(particlesCsv(outputs, read)), { objectMode: false });
}
