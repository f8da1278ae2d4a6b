import { LIMITS } from "@crowdfarm/common";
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
    usualMark: delimiter === ";" ? undefined : ".",
  });
});

it.for([
  ["a title", "Seats, north stand\n\nx;y;z\n1;2;3", 4],
  ["a padded title with a stray quote", '18" seats,,\n,,\nx,y,z\n1,2,3', 4],
  ["labels with values", "Show,demo,\nTake,3,\nx,y,z\n1,2,3", 4],
  ["comments that name columns", "# Columns: a,x,z\n# 1,2,3\nx,y,z\n1,2,3", 4],
  ["a header that is a comment", "# x,y,z\n1,2,3", 2],
  ["a sep= line", "sep=|\r\nx|y|z\r\n1|2|3", 3],
  ["bare CRs", "x,y,z\r\r1,2,3\r", 3],
  ["a delimiter after the header only", "x,y,z,\n1,2,3", 2],
  ["a delimiter after every row only", "x,y,z\n1,2,3,", 2],
])("finds the table in a file with %s", ([, text, line]) => {
  expect(readTable(asset({ "p.TXT": text }))).toMatchObject({
    columns: ["x", "y", "z"],
    rows: [["1", "2", "3"]],
    lines: [line],
  });
});

it("counts particles under another name for their id", async () => {
  expect(await probeAsset(asset({ "p.csv": "Particle ID,tx,tz\n4,0,0\n4,1,0\n5,0,0" }))).toMatchObject({
    rows: 3,
    ids: 2,
  });
});

it("reads UTF-16", async () => {
  const files = asset({ "p.tsv": Buffer.from("\uFEFFé\tx\n1\t2", "utf16le") });
  expect(await probeAsset(files)).toEqual({ kind: "table", file: "p.tsv", columns: ["é", "x"], rows: 1, ids: 0 });
});

it.for([
  ["a,b\n1,2\n\n3", /"p.csv", line 4: it has 1 cell, but there are 2 columns/],
  ["a,b,a", /line 1: there are two columns "a"/],
  ['a,b\n1,"2', /line 2: its quotes/],
  ["\n\n", /has no rows/],
  ["PK\0\0", /is not text/],
  [Buffer.from("x,z\n1,2", "utf16le"), /UTF-16 with no byte-order mark/],
  [Buffer.from("Caf\xe9\nx,z,name\n1,2,Zo\xeb", "latin1"), /line 3: it is not text in UTF-8. Save it as "CSV UTF-8"/],
  ["1,2,3\nx,y,z\n4,5,6", /line 1: it looks like a row, but the header is on line 2/],
  ["x,z,name\n1,5,2,\n1,2,a", /line 2: it has 4 cells, but there are 3 columns. Put quotes round/],
  ['Title\n\nx,z\n1,2\n1,"2"3', /line 5: its quotes/],
  [`x,z${",a".repeat(LIMITS.tableColumns)}`, /line 1: it is over the limit of 1,000 columns/],
])("refuses %j", async ([text, message]) => {
  await expect(probeAsset(asset({ "p.csv": text }))).rejects.toMatchObject(fault(message));
});
