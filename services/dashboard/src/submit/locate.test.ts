import { parseSpecText } from "@crowdfarm/spec";
import { expect, it } from "vitest";
import { locate } from "./locate.ts";

const TEXT = `characters:
  "a.b c": { asset: x.glb }
layers:
  - name: fans
    clips: [idle, Cheers]
`;

it.each([
  ['characters["a.b c"].asset', 2, "asset: x.glb"],
  ["layers[0].clips[1]", 5, "Cheers"],
  ["layers[0].names", 4, "name: fans"],
  ["layers[1]", 3, "layers"],
])("finds %s, or what should hold it", (field, line, marked) => {
  const [{ place }] = locate(TEXT, [{ field, message: "" }]);
  expect([place.line, TEXT.slice(place.from, place.to)]).toEqual([line, marked]);
});

it("gives no place to a field that nothing in the text should hold", () => {
  expect(locate(TEXT, [{ field: "camera", message: "is required" }])[0].place).toBeUndefined();
});

it("finds the line at which a text cannot be parsed", async () => {
  const text = "show: a\nshot: b: c\n";
  const { faults } = await Promise.resolve(text)
    .then(parseSpecText)
    .catch((error) => error);
  expect(locate(text, faults)[0].place.line).toBe(2);
});
