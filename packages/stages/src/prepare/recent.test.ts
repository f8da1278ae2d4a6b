import { expect, it } from "vitest";
import { Recent } from "./recent.ts";

it("makes a value again only once newer ones have taken its room", async () => {
  const recent = new Recent(10);
  const made = [];
  for (const [key, size] of [..."abacab"]
    .map((key) => [key, 4])
    .concat([
      ["huge", 11],
      ["huge", 11],
      ["a", 4],
    ])) {
    await recent.get(key, size, async () => made.push(key));
  }
  expect(made).toEqual(["a", "b", "c", "b", "huge", "huge"]);
});

it("keeps no failure", async () => {
  const recent = new Recent(10);
  await expect(recent.get("a", 1, () => Promise.reject(new Error("away")))).rejects.toThrow("away");
  expect(await recent.get("a", 1, async () => "back")).toBe("back");
});
