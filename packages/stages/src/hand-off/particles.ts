import { type Agents, type CrowdChunk, type CrowdFrame, unpackFrame } from "@crowdfarm/crowd";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import { DEGREES, headingAt } from "@crowdfarm/geometry";
import { stringify } from "csv-stringify/sync";
import { readData } from "../data.ts";
import { type CacheHeader, chunkOutput } from "../simulate/cache.ts";

const COLUMNS = ["id", "frame", "x", "y", "z", "heading", "scale", "character"];

/** Few enough that the service answers others between two pieces. */
const ROWS_PER_PIECE = 2000;

/** A `simulate` job's outputs as a table that the `particles` solver reads, in pieces. It holds one chunk at a time. */
export async function* particlesCsv(outputs: Outputs, read: JobContext["read"]): AsyncGenerator<string> {
  const source = { inputs: { crowd: outputs }, read };
  const { agents, firstFrame, chunkSize } = await readData<CacheHeader>(source, "crowd", "header");
  const characters = agents.characters.map(textCell);
  const names = [...agents.attributes.map(({ name }) => name), ...agents.frameAttributes];
  // A table of seats may have a column of its own that is called `scale`.
  const header = names.map((name) => textCell(COLUMNS.includes(name) ? `own_${name}` : name));
  let lines = [[...COLUMNS, ...header].join(",")];
  for (let number = 0; chunkOutput(number) in outputs; number++) {
    const chunk = await readData<CrowdChunk>(source, "crowd", chunkOutput(number));
    for (let index = 0; index < chunk.frames.length; index++) {
      const frame = firstFrame + number * chunkSize + index;
      const state = unpackFrame(agents, chunk, index);
      for (const agent of chunk.rows) {
        if (frame < agents.born[agent] || frame > agents.dies[agent]) continue;
        const character = characters[agents.character[agent]];
        const place = [
          ...state.positions.subarray(3 * agent, 3 * agent + 3),
          Math.fround(headingAt(state.orientations, 4 * agent) / DEGREES),
          agents.scale[agent],
        ];
        lines.push(
          [agents.ids[agent], frame, ...place.map(shortest), character, ...attributesOf(agents, state, agent)].join(
            ",",
          ),
        );
        if (lines.length < ROWS_PER_PIECE) continue;
        yield `${lines.join("\n")}\n`;
        lines = [];
      }
    }
  }
  if (lines.length > 0) yield `${lines.join("\n")}\n`;
}

function attributesOf({ attributes, frameAttributes: { length } }: Agents, state: CrowdFrame, agent: number) {
  const fixed = attributes.map(({ values }) => (Array.isArray(values) ? textCell(values[agent]) : values[agent]));
  return [...fixed, ...state.attributes.subarray(agent * length, (agent + 1) * length)];
}

/** With no more digits than it takes to read back the same 32-bit float. */
function shortest(value: number): number {
  for (let digits = 7; ; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (digits === 9 || Math.fround(rounded) === value) return rounded;
  }
}

/** Text that a spreadsheet would take for a formula gets a leading `'`. */
function textCell(text: string): string {
  return stringify([[text]], { quoted_string: true, escape_formulas: true, eof: false });
}
