import { InputError } from "@crowdfarm/common";
import { type JointOffsets, mergeOffsets } from "@crowdfarm/crowd";
import { forgetJolt, loadJolt } from "./jolt.ts";
import { type Physics, type Stray, type Stretch, TileRun } from "./tile-run.ts";
import { splitIntoTiles } from "./tiles.ts";
import { Overflow } from "./world.ts";

/** Some ragdolls' offsets by simulated frame, with the layer's rows. */
export type Pushes = Map<number, JointOffsets | undefined>;

/** Offsets are stored a stretch at a time, so that none holds them for the whole shot. `Kept` is where some then are. */
export interface Tile<Kept> {
  rows: Uint32Array;
  /** Each comes with the offsets of the neighbours that have been solved. */
  stretches(): AsyncIterable<[Stretch, finished: Pushes]>;
  keep(pushes: Pushes): Promise<Kept>;
  recall(kept: Kept): Promise<Pushes>;
}

export interface Solved<Kept> {
  /** By stretch. */
  pushes: Kept[];
  strays: Stray[];
  mostContacts: number;
  /** How often it had to be halved to fit. */
  splits: number;
}

/** A tile with more than Jolt can hold is halved and begun again, so no contact is ever dropped. */
export async function solveTile<Kept>(
  tile: Tile<Kept>,
  physics: Physics,
  halves: Kept[][] = [],
): Promise<Solved<Kept>> {
  const { rows, stretches, keep, recall } = tile;
  const run = new TileRun(await loadJolt(), rows, physics);
  try {
    const pushes: Kept[] = [];
    for await (const [stretch, finished] of stretches()) {
      const before = joinPushes([finished, ...(await Promise.all(halves.map((half) => recall(half[pushes.length]))))]);
      pushes.push(
        await keep(new Map(stretch.frames.map((frame) => [frame, run.solve(stretch, frame, before.get(frame))]))),
      );
    }
    return { pushes, strays: [...run.strays.values()], mostContacts: run.end(), splits: 0 };
  } catch (error) {
    // Once Jolt has aborted, a call into it may never return.
    if (error instanceof Error && error.name === "RuntimeError") forgetJolt();
    else run.end();
    if (!(error instanceof Overflow)) throw error;
    if (rows.length === 1) {
      const place = [...run.places].map((metres) => metres.toFixed(1)).join(", ");
      throw new InputError(`Moshpit cannot solve the agent at ${place}: around it there are over ${error.message}`);
    }
  }
  const [first, second] = splitIntoTiles(Uint32Array.from(rows.keys()), run.places, Math.ceil(rows.length / 2)).map(
    (half) => ({ ...tile, rows: half.map((index) => rows[index]) }),
  );
  const a = await solveTile(first, physics, halves);
  const b = await solveTile(second, physics, [...halves, a.pushes]);
  const pushes: Kept[] = [];
  for (const [i, kept] of a.pushes.entries())
    pushes.push(await keep(joinPushes([await recall(kept), await recall(b.pushes[i])])));
  return {
    pushes,
    strays: [...a.strays, ...b.strays],
    mostContacts: Math.max(a.mostContacts, b.mostContacts),
    splits: 1 + a.splits + b.splits,
  };
}

/** Of different ragdolls. */
export function joinPushes(all: Pushes[]): Pushes {
  const frames = new Set(all.flatMap((pushes) => [...pushes.keys()]));
  return new Map([...frames].map((frame) => [frame, mergeOffsets(all.map((pushes) => pushes.get(frame)))]));
}
