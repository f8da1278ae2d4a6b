import { readFileSync } from "node:fs";
import { parseSpecText } from "@crowdfarm/spec";
import { expect, it } from "vitest";
import { judge } from "../crowd/openusd.ts";
import { run } from "../crowd/shots.ts";
import { describeWith, shared } from "../support/needs.ts";

describeWith(["files", "openusd"], "the courtyard", () => {
  // The whole shot is a benchmark.
  it("is sound on its first frames, with a prototype for every four agents or more", async () => {
    const spec = parseSpecText(readFileSync(shared("shots/courtyard.yaml"), "utf8"));
    const { out, manifest } = await run(
      { ...spec, frames: "1001-1002", preview: { frames: false } },
      { folder: shared("shots") },
    );
    expect(await judge("check", out)).toMatch(/^sound/);
    const { simulated, inCamera, delivered, prototypes } = manifest.stats;
    expect(simulated).toBe(2024);
    expect(delivered).toBeLessThan(inCamera);
    expect(prototypes).toBeLessThanOrEqual(delivered / 4);
    expect(manifest.warnings).toEqual([]);
  });
});
