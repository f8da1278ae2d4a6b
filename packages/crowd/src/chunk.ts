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

/** Packs the frames from `first` to `last`, asking for each in turn. It takes over the arrays of a `spent` chunk. */
export function packChunk(
  agents: Agents,
  first: number,
  last: number,
  frameAt: (frame: number) => CrowdFrame,
  spent?: CrowdChunk,
) {
  const everyone = Uint32Array.from(agents.ids.keys());
  const rows = everyone.filter((agent) => agents.born[agent] - 1 <= last && agents.dies[agent] + 1 >= first);
  const chunk: CrowdChunk = { rows, frames: [] };
  const isEveryone = rows.length === everyone.length;
  const latest: Partial<CrowdFrame> = {};
  for (let frame = first; frame <= last; frame++) {
    const state = frameAt(frame);
    const changed = FRAME_COLUMNS.flatMap((name) => {
      const column = isEveryone ? state[name] : selectRows(state[name], rows, everyone.length);
      if (latest[name] && bytesOf(latest[name]).equals(bytesOf(column))) return [];
      const spare = spent?.frames[frame - first]?.[name];
      if (spare?.length !== column.length) return [[name, isEveryone ? column.slice() : column] as const];
      spare.set(column);
      return [[name, spare] as const];
    });
    Object.assign(latest, Object.fromEntries(changed));
    chunk.frames.push({ ...Object.fromEntries(changed), ...(state.offsets && { offsets: state.offsets }) });
  }
  return chunk;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);

/** The chunk's frame number `index`, with a row for every agent. */
export function unpackFrame(agents: Agents, { rows, frames }: CrowdChunk, index: number): CrowdFrame {
  const packed: CrowdFrame = Object.assign({}, ...frames.slice(0, index + 1), { offsets: frames[index].offsets });
  if (rows.length === agents.ids.length) return packed;
  const frame = makeFrame({ ...agents, stackDepth: stackDepthOf(packed) || agents.stackDepth });
  for (const name of FRAME_COLUMNS) {
    const width = frame[name].length / agents.ids.length;
    // Rows come in long runs, each of which is copied whole.
    for (let from = 0, to = 1; from < rows.length; to++) {
      if (to < rows.length && rows[to] === rows[to - 1] + 1) continue;
      frame[name].set(packed[name].subarray(from * width, to * width), rows[from] * width);
      from = to;
    }
  }
  return { ...frame, offsets: packed.offsets };
}
