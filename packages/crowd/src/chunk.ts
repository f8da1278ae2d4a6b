import { type Agents, type CrowdFrame, makeFrame } from "./cache.ts";
import { FRAME_COLUMNS, selectRows } from "./rows.ts";
import { stackDepthOf } from "./stack.ts";

/** Consecutive frames of a cache as they are stored: only for agents with a state then, and only what changes. */
export interface CrowdChunk {
  /** The agents that the columns have rows for. */
  rows: Uint32Array;
  /** A column that is absent is as on the frame before. Offsets are each frame's own, and count all the agents. */
  frames: Partial<CrowdFrame>[];
}

/** Packs the frames from `first` to `last`, asking for each in turn. */
export function packChunk(agents: Agents, first: number, last: number, frameAt: (frame: number) => CrowdFrame) {
  const everyone = Uint32Array.from(agents.ids.keys());
  const rows = everyone.filter((agent) => agents.born[agent] - 1 <= last && agents.dies[agent] + 1 >= first);
  const chunk: CrowdChunk = { rows, frames: [] };
  const packed = (column: CrowdFrame[(typeof FRAME_COLUMNS)[number]]) =>
    rows.length === everyone.length ? column.slice() : selectRows(column, rows, everyone.length);
  const latest: Partial<CrowdFrame> = {};
  for (let frame = first; frame <= last; frame++) {
    const state = frameAt(frame);
    const changed = FRAME_COLUMNS.map((name) => [name, packed(state[name])] as const).filter(
      ([name, column]) =>
        latest[name]?.length !== column.length || latest[name].some((value, i) => value !== column[i]),
    );
    Object.assign(latest, Object.fromEntries(changed));
    chunk.frames.push({ ...Object.fromEntries(changed), ...(state.offsets && { offsets: state.offsets }) });
  }
  return chunk;
}

/** The chunk's frame number `index`, with a row for every agent. */
export function unpackFrame(agents: Agents, { rows, frames }: CrowdChunk, index: number): CrowdFrame {
  const packed: CrowdFrame = Object.assign({}, ...frames.slice(0, index + 1), { offsets: frames[index].offsets });
  if (rows.length === agents.ids.length) return packed;
  const frame = makeFrame({ ...agents, stackDepth: stackDepthOf(packed) || agents.stackDepth });
  for (const name of FRAME_COLUMNS) {
    const width = frame[name].length / agents.ids.length;
    packed[name].forEach((value, i) => {
      frame[name][rows[Math.floor(i / width)] * width + (i % width)] = value;
    });
  }
  return { ...frame, offsets: packed.offsets };
}
