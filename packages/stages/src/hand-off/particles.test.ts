import { sha256 } from "@crowdfarm/common";
import { makeFrame, packChunk } from "@crowdfarm/crowd";
import { member, simulate } from "@crowdfarm/solvers/testing";
import fc from "fast-check";
import { expect, it } from "vitest";
import { anyText, asCell, floats } from "../../../../tests/support/arbitraries.ts";
import { seeded } from "../../../../tests/support/mutations.ts";
import { writeData } from "../data.ts";
import { particlesCsv } from "./particles.ts";

it("exports particles that the solver reads back, whatever their names and places", async () => {
  const attribute = fc.oneof(
    anyText.filter((name) => name.trim() === name),
    fc.constantFrom("scale", "frame", "Heading", "tx"),
  );
  const property = fc.asyncProperty(
    anyText,
    attribute,
    anyText,
    floats(3, 1e7),
    fc.maxSafeInteger(),
    async (character, name, value, position, id) => {
      const agents = {
        born: [1],
        dies: [1],
        stackDepth: 1,
        frameAttributes: [],
        ids: Float64Array.of(id),
        characters: [character],
        character: [0],
        scale: [1.5],
        attributes: [{ name, values: [`${value}!`] }],
      };
      const chunk = packChunk(agents, 1, 1, () => ({ ...makeFrame(agents), positions: Float32Array.from(position) }));
      const blobs = new Map();
      const write = async (bytes) => blobs.set(sha256(bytes), bytes) && { sha256: sha256(bytes) };
      const outputs = {
        header: await writeData({ write }, { agents, firstFrame: 1, chunkSize: 1 }),
        "frames/0": await writeData({ write }, chunk),
      };
      let csv = "";
      for await (const piece of particlesCsv(outputs, async (hash) => blobs.get(hash))) csv += piece;

      const read = await simulate("particles", { asset: "t" }, { table: csv, cast: [member(character, ["walk"])] });
      expect([read.positions(1)[0], read.agents.ids[0], read.agents.scale[0]]).toEqual([position, id, 1.5]);
      expect(read.agents.attributes).toEqual([{ name: expect.stringContaining(name), values: [asCell(`${value}!`)] }]);
    },
  );
  await fc.assert(property, seeded(100));
});
