// The child process in which the API does what takes too long for its own thread. It ends when its parent's channel closes.
import { InputError, messageOf } from "@crowdfarm/common";
import type { Answer, Errand } from "./errands.ts";

async function run(errand: Errand): Promise<unknown> {
  if (errand.name === "probe") return (await import("@crowdfarm/stages/probe")).probeAsset(errand.input);
  const { drawPortrait, recipeGltf } = await import("@crowdfarm/stages/portrait");
  return errand.name === "drawPortrait" ? drawPortrait(errand.input) : recipeGltf(errand.input);
}

process.on("message", async (errand: Errand) => {
  const answer: Answer = await run(errand).then(
    (result) => ({ result }),
    (error: unknown) => ({ error: messageOf(error), isInput: error instanceof InputError }),
  );
  process.send?.(answer, () => {});
});
