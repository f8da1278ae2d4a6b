// Whether edited agents are still who they were. An id outlasts a new simulation, but may then stand somewhere else.
import { groupBy } from "@crowdfarm/common";
import { type Agents, type CrowdFrame, rowsById } from "@crowdfarm/crowd";
import { clamp, subtract, vec3At } from "@crowdfarm/geometry";

/** A simulated frame, and where an agent stood on it. */
export type Place = [frame: number, x: number, y: number, z: number];

export interface PlaceReport {
  gone: number[];
  moved: { id: number; metres: number }[];
}

/** Metres. Places are recorded to the millimetre, and a shift of less than this shows in no picture. */
const SAME_PLACE = 0.02;

/** Gives the ascending simulated frames that are asked for, one after another. */
type ReadFrames = (frames: number[]) => AsyncIterable<[frame: number, state: CrowdFrame]>;

/** Where each agent stands on a frame, or on the nearest that it lives on. Null for one that the layer lacks. */
export async function findPlaces(agents: Agents, read: ReadFrames, wanted: { id: number; frame: number }[]) {
  const rowOf = rowsById(
    agents,
    wanted.map(({ id }) => id),
  );
  const asked = wanted.flatMap(({ id, frame }, index) => {
    const row = rowOf.get(id);
    return row === undefined ? [] : { index, row, frame: clamp(frame, agents.born[row], agents.dies[row]) };
  });
  const byFrame = groupBy(asked, ({ frame }) => frame);
  const places: (Place | null)[] = wanted.map(() => null);
  for await (const [frame, { positions }] of read([...byFrame.keys()].sort((a, b) => a - b))) {
    for (const { index, row } of byFrame.get(frame) ?? []) {
      const [x, y, z] = vec3At(positions, 3 * row).map((metres) => Math.round(metres * 1000) / 1000 || 0);
      places[index] = [frame, x, y, z];
    }
  }
  return places;
}

export async function checkPlaces(
  agents: Agents,
  read: ReadFrames,
  [first, last]: [first: number, last: number],
  edits: { ids: number[]; was?: (Place | null)[] }[],
): Promise<PlaceReport[]> {
  const wanted = edits.flatMap(({ ids, was }) => ids.map((id, i) => ({ id, frame: was?.[i]?.[0] ?? first })));
  const now = await findPlaces(agents, read, wanted);
  const [atFirst, atLast] = await Promise.all(
    [first, last].map((frame) =>
      findPlaces(
        agents,
        read,
        wanted.map(({ id }) => ({ id, frame })),
      ),
    ),
  );
  let at = -1;
  return edits.map(({ ids, was }) => {
    const report: PlaceReport = { gone: [], moved: [] };
    ids.forEach((id, i) => {
      const place = now[++at];
      if (!place) report.gone.push(id);
      const before = was?.[i];
      if (!place || !before) return;
      // Where a walker would be on a frame that is no longer simulated, nobody can tell.
      const isKnown =
        (before[0] >= first && before[0] <= last) || apart(atFirst[at] as Place, atLast[at] as Place) === 0;
      const metres = apart(before, place);
      if (isKnown && metres > SAME_PLACE) report.moved.push({ id, metres: Math.round(metres * 100) / 100 });
    });
    return report;
  });
}

function apart(a: Place, b: Place): number {
  return Math.hypot(...subtract(vec3At(a, 1), vec3At(b, 1)));
}
