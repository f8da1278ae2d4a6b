import { expect, it } from "vitest";
import { damagedText, readsOrRefuses } from "../../../tests/support/mutations.ts";
import { simulate } from "./testing/simulate.ts";

it.for([
  [
    "particles",
    "id,frame,x,y,z",
    "heading,scale,character,heat",
    "1,1,0,0,0,90,1.5,person,2\n1,3,1.5,0,2,80,1.5,person,3\n2,2,4,0,4,0,1,person,0",
  ],
  ["stadium", "x,y,z", "id,heading,section,tier", "0,0,0,1,90,north,0\n1.5,0.4,2,2,80,south,1"],
])("gives %s finite states or a refusal, however its table is damaged", ([solver, required, others, rows]) => {
  // The required columns are checked with the spec, before any solver runs.
  const read = (rest) => simulate(solver, { asset: "t" }, { table: `${required},${rest}`, last: 3 });
  const check = ({ agents, positions, headings }) => {
    const values = [...agents.ids, ...agents.scale, ...positions(2).flat(), ...headings(2)];
    expect(values.filter((value) => !Number.isFinite(value))).toEqual([]);
  };
  return readsOrRefuses(damagedText(`${others}\n${rows}`), read, { runs: 100, naming: /^"t\.csv"/, check });
});
