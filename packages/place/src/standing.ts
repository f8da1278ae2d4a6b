import { prependTransform } from "@crowdfarm/character";
import type { Warn } from "@crowdfarm/common";
import { spawnsAt, spawnTransform } from "./extents.ts";
import type { Placements } from "./placements.ts";
import type { SpawnSpec } from "./plan.ts";

/** One at a transform, of an element that is given by its index. */
export type RootSpawn = Pick<SpawnSpec, "position" | "rotation" | "scale" | "depth"> & { element: number };

type Standing = Pick<Placements["list"][number], "id" | "element" | "transform">;

const MOST_SPAWNED = 200_000;

/** Placements, with every element that they could spawn for any camera, under their ids. `spawns` are by element. */
export function withSpawned(placements: Standing[], spawns: RootSpawn[][], warn: Warn): Standing[] {
  const generations = [placements];
  for (let left = MOST_SPAWNED, generation = 0; generations[generation].length > 0; generation++) {
    const own = spawns.map((some) => spawnsAt(some, generation));
    left -= generations[generation].reduce((sum, { element }) => sum + own[element].length, 0);
    if (left < 0) {
      warn(`its buildings spawn over ${MOST_SPAWNED} more, so it avoids none beyond generation ${generation}`);
      break;
    }
    const offspring = generations[generation].flatMap((parent) =>
      own[parent.element].map((spawn) => {
        const transform = spawnTransform(spawn);
        prependTransform(parent.transform, transform, 0);
        return { id: parent.id, element: spawn.element, transform };
      }),
    );
    generations.push(offspring);
  }
  return generations.flat();
}
