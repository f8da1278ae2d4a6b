import { expect, it } from "vitest";
import { damagedText, readsOrRefuses } from "../../../../tests/support/mutations.ts";
import { readShotList } from "./shot-list.ts";

const read = (text) => readShotList("shots.csv", Buffer.from(text));

it("reads each column as the field that it names", () => {
  const [row] = read(
    "Shot;frames;rig;camera;camera.resolution;layers.01.count;layers.01.area.ground;set.floor.color;param.count;meta.a.b;meta.id;seed\n" +
      "0010;1001;plaza@3;cams/a #1.chan;[64, 36];5;007;#ff8800;12;007;4711;",
  );
  expect(row).toEqual({
    line: 2,
    fields: {
      shot: "0010",
      frames: "1001",
      rig: { name: "plaza", version: 3 },
      camera: { asset: "cams/a #1.chan", resolution: [64, 36] },
      layers: [{ name: "01", count: 5, area: { ground: "007" } }],
      set: [{ name: "floor", color: "#ff8800" }],
      meta: { "a.b": "007", id: 4711 },
    },
    params: { count: "12" },
    mark: undefined,
    faults: [],
  });
});

it("reads a tracker's export, with its title, its names for columns and its decimal commas", () => {
  const rows = read(
    "Shots for Friday;;;\rShot Code;Frame Range;Camera.FocalLength;preview.frames\r0010;1001,1005;35,5;1001,1005\r0020;1001;1,250;",
  );
  expect(rows.map(({ fields }) => fields)).toEqual([
    { shot: "0010", frames: "1001,1005", camera: { focalLength: 35.5 }, preview: { frames: "1001,1005" } },
    { shot: "0020", frames: "1001", camera: { focalLength: 1.25 } },
  ]);
});

it("does not take a list of frames to show that 1,000 is one", () => {
  const [{ faults }] = read("shot;frames;layers.fans.count\na;1001,1005;1,000");
  expect(faults).toEqual([{ field: "layers.fans.count", message: expect.stringContaining("thousands separator") }]);
});

it("reads or refuses a list, however it is damaged", () => {
  const text =
    'shot,frames,rig,camera.keys,layers.fans.count,set.a.color,param.n,meta.id\n0010,1-3,plaza@2,"[{frame: 1}]",5,#ff8800,1.5,7\n';
  const check = (rows) => {
    for (const { message } of rows.flatMap(({ faults }) => faults))
      expect(message).not.toMatch(/Cannot read prop|is not a f|the spec/);
    expect(Object.keys(Object.prototype)).toEqual([]);
  };
  return readsOrRefuses(damagedText(text), read, { runs: 100, naming: /shots\.csv/, check });
});

it("blames a bad row alone", () => {
  const rows = read("shot,rig,camera.keys\na,plaza@x,\nb\nc,,[{\nd,,\n,plaza,");
  expect(rows.map(({ line, faults }) => [line, faults.map(({ field }) => field)])).toEqual([
    [2, ["rig"]],
    [3, [""]],
    [4, ["camera.keys"]],
    [5, []],
    [6, ["shot"]],
  ]);
});

it.each([
  ["shot,frmes\na,1", /"frmes" is no field of a spec. Did you mean "frames"/],
  ["shot,Shot\na,b", /two columns for "shot"/],
  ["shot,param.__proto__\na,b", /no field of a spec/],
  ["frames\n1", /no column "shot"/],
])("refuses the header of %j", (text, message) => {
  expect(() => read(text)).toThrow(message);
});

it("takes a reference as a path from the list's folder, whatever signs it holds", () => {
  const text = "shot,set.a.reference,set.b.Reference.Path,set.c.reference\n1,../take #2.usd,./b: c.usd,{path: /c.usd}";
  const [{ fields }] = readShotList("/show/lists/a.csv", Buffer.from(text));
  expect(fields.set.map(({ reference }) => reference)).toEqual([
    "/show/take #2.usd",
    { path: "/show/lists/b: c.usd" },
    { path: "/c.usd" },
  ]);
});
