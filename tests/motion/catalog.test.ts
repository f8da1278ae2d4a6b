import { expect, it } from "vitest";
import { fans, shot } from "../crowd/shots.ts";
import { describeWith, shared } from "../support/needs.ts";
import { runStages } from "../support/run-stages.ts";
import { tinyCatalog } from "../support/shots.ts";

describeWith(["files"], "a clip that turns out not to suit a character whose joints can be mapped", () => {
  const clips = { walk: "walk", cheer: { asset: "builtin:human", name: "cheer" } };
  const fox = () => ({ asset: shared("assets/characters/Fox.glb"), height: 0.7 });

  it("is a gap in a catalog", async () => {
    const { files } = await runStages(tinyCatalog({ characters: { fox: fox() }, clips }));
    const { characters, reasons } = JSON.parse(files.get("inventory.json"));
    expect(characters).toMatchObject([{ gap: [null, 0], footSlide: [null, null] }]);
    expect(reasons[0]).toContain("does not stand on two legs");
  });

  it("fails a shot that plays it", async () => {
    const spec = shot({ characters: { person: { ...fox(), clips } }, layers: [fans({ count: 1, clips: ["cheer"] })] });
    await expect(runStages(spec)).rejects.toThrow(/"person" cannot play "cheer".*two legs/);
  });
});
