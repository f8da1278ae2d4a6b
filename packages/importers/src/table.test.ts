import { expect, it } from "vitest";
import { probeAsset, readTable } from "./index.ts";
import { asset, fault } from "./testing/files.ts";

it.for([",", "\t", ";"])("reads cells separated by %j, with the line of each row", (delimiter) => {
  const text = '\uFEFF\r\nid| name |x\r\n1|"a,\r\nb"|2\r\n\r\n||\r\n 2 || 3 \n'.replaceAll("|", delimiter);
  expect(readTable(asset({ "p.csv": text }))).toEqual({
    file: "p.csv",
    columns: ["id", "name", "x"],
    rows: [
      ["1", "a,\nb", "2"],
      ["2", "", "3"],
    ],
    lines: [3, 7],
  });
});

it("reads UTF-16", async () => {
  const files = asset({ "p.tsv": Buffer.from("\uFEFFé\tx\n1\t2", "utf16le") });
  expect(await probeAsset(files)).toEqual({ kind: "table", file: "p.tsv", columns: ["é", "x"], rows: 1, ids: 0 });
});

it.for([
  ["a,b\n1,2\n\n3", /"p.csv", line 4: it has 1 cells, but there are 2 columns/],
  ["a,b,a", /line 1: there are two columns "a"/],
  ['a,b\n1,"2', /line 2: its quotes/],
  ["\n\n", /has no rows/],
  ["PK\0\0", /is not text/],
])("refuses %j", async ([text, message]) => {
  await expect(probeAsset(asset({ "p.csv": text }))).rejects.toMatchObject(fault(message));
});
