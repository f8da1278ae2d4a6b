import { expect, it } from "vitest";
import { PLACE_COLUMNS, tableKind } from "./columns.ts";

const { findColumns, headerFault } = tableKind(PLACE_COLUMNS, ["x", "z"]);

it("prefers a column's plain name, and leaves the other to the user", () => {
  expect(findColumns(["tx", "x", "Z"])).toEqual({ id: -1, x: 1, y: -1, z: 2 });
});

it.for([
  [["P.x", "tx", "z"], '"a.csv" has the columns "P.x" and "tx", which both mean x. Rename one.'],
  [["x (cm)", "z"], '"a.csv" has no column x. Its header must name x, z, and reads "x (cm)", "z".'],
])("refuses the header %j", ([columns, message]) => {
  expect(headerFault({ file: "a.csv", columns })).toBe(message);
});
