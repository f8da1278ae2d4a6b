import { InputError } from "@crowdfarm/common";
import { type JointOffsets, mergeOffsets } from "@crowdfarm/crowd";
import { forgetJolt, loadJolt } from "./jolt.ts";
import { type Physics, type Stray, type Stretch, TileRun } from "./tile-run.ts";
import { splitIntoTiles } from "./tiles.ts";
import { Overflow } from "./world.ts";

/** Some ragdolls' offsets by simulated frame, with the layer's rows. */
export type Pushes = Map<number, JointOffsets | undefined>;

export interface Tile {
  rows: Uint32Array;
  /** Each comes with the offsets of the neighbours that have been solved. */
  stretches(): AsyncIterable<[Stretch, finished: Pushes]>;
}

export interface Solved {
  pushes: Pushes;
  strays: Stray[];
  mostContacts: number;
  /** How often it had to be halved to fit. */
  splits: number;
}

/** A tile with more than Jolt can hold is halved and begun again, so no contact is ever dropped. */
export async function solveTile({ rows, stretches }: Tile, physics: Physics, halves: Pushes[] = []): Promise<Solved> {
  const run = new TileRun(await loadJolt(), rows, physics);
  try {
    const pushes: Pushes = new Map();
    for await (const [stretch, finished] of stretches()) {
      for (const frame of stretch.frames) {
        const before = mergeOffsets([finished, ...halves].map((own) => own.get(frame)));
        pushes.set(frame, run.solve(stretch, frame, before));
      }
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
    (half) => ({ rows: half.map((index) => rows[index]), stretches }),
  );
  const a = await solveTile(first, physics, halves);
  const b = await solveTile(second, physics, [...halves, a.pushes]);
  return {
    pushes: new Map([...a.pushes].map(([frame, own]) => [frame, mergeOffsets([own, b.pushes.get(frame)])])),
    strays: [...a.strays, ...b.strays],
    mostContacts: Math.max(a.mostContacts, b.mostContacts),
    splits: 1 + a.splits + b.splits,
  };
}
