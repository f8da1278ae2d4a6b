// Taking some agents out of a cache, and putting two caches end to end.
import type { Agents, CrowdFrame } from "./cache.ts";
import { OffsetList } from "./offsets.ts";
import { deepened, stackDepthOf } from "./stack.ts";

type Column = Float64Array | Float32Array | Uint32Array | Int32Array | Uint16Array | Uint8Array;

export const FRAME_COLUMNS = ["positions", "orientations", "clips", "times", "weights", "attributes"] as const;

function like<Of extends Column>(column: Of, length: number): Of {
  return new (column.constructor as new (length: number) => Of)(length);
}

/** Some rows of a column that has `count`. */
export function selectRows<Of extends Column>(column: Of, rows: ArrayLike<number>, count: number): Of {
  const width = column.length / (count || 1);
  const selected = like(column, rows.length * width);
  for (let i = 0; i < selected.length; i++) selected[i] = column[rows[Math.floor(i / width)] * width + (i % width)];
  return selected;
}

export function joinRows<Of extends Column>(first: Of, second: Of): Of {
  const joined = like(first, first.length + second.length);
  joined.set(first);
  joined.set(second, first.length);
  return joined;
}

function frameOf(column: (name: (typeof FRAME_COLUMNS)[number]) => Column): CrowdFrame {
  return Object.fromEntries(FRAME_COLUMNS.map((name) => [name, column(name)])) as unknown as CrowdFrame;
}

export function selectFrame(frame: CrowdFrame, rows: ArrayLike<number>): CrowdFrame {
  const offsets = new OffsetList();
  for (let row = 0; frame.offsets && row < rows.length; row++) offsets.copy(frame.offsets, rows[row], row);
  return { ...frameOf((name) => selectRows(frame[name], rows, frame.positions.length / 3)), offsets: offsets.finish() };
}

export function joinFrames(first: CrowdFrame, second: CrowdFrame): CrowdFrame {
  const depth = Math.max(stackDepthOf(first), stackDepthOf(second));
  const [a, b] = [first, second].map((frame) => (stackDepthOf(frame) === depth ? frame : deepened(frame, depth)));
  return { ...frameOf((name) => joinRows(a[name], b[name])), offsets: joinOffsets(first, second) };
}

function joinOffsets({ offsets: first, positions }: CrowdFrame, { offsets: second }: CrowdFrame) {
  if (!second) return first;
  const rows = second.rows.map((row) => row + positions.length / 3);
  if (!first) return { ...second, rows };
  return {
    rows: joinRows(first.rows, rows),
    joints: joinRows(first.joints, second.joints),
    values: joinRows(first.values, second.values),
  };
}

export function selectAgents(agents: Agents, rows: number[]): Agents {
  const select = <Of extends Column>(column: Of) => selectRows(column, rows, agents.ids.length);
  return {
    ...agents,
    carriers: undefined,
    ids: select(agents.ids),
    character: select(agents.character),
    scale: select(agents.scale),
    tint: select(agents.tint),
    born: select(agents.born),
    dies: select(agents.dies),
    attributes: agents.attributes.map(({ name, values }) => ({
      name,
      values: Array.isArray(values) ? rows.map((row) => values[row]) : select(values),
    })),
  };
}

/** The second has the first's attributes, and its characters begin with the first's. */
export function joinAgents(first: Agents, second: Agents): Agents {
  return {
    ...second,
    ids: joinRows(first.ids, second.ids),
    character: joinRows(first.character, second.character),
    scale: joinRows(first.scale, second.scale),
    tint: joinRows(first.tint, second.tint),
    born: joinRows(first.born, second.born),
    dies: joinRows(first.dies, second.dies),
    promoted: second.promoted && joinRows(new Uint8Array(first.ids.length), second.promoted),
    attributes: first.attributes.map(({ name, values }, i) => {
      const more = second.attributes[i].values;
      return {
        name,
        values: Array.isArray(values) ? values.concat(more as string[]) : joinRows(values, more as Float64Array),
      };
    }),
  };
}

/** Each id's row. */
export function rowsById({ ids }: Agents, wanted: Iterable<number>): Map<number, number> {
  const sought = new Set(wanted);
  const rows = new Map<number, number>();
  ids.forEach((id, row) => {
    if (sought.has(id)) rows.set(id, row);
  });
  return rows;
}
