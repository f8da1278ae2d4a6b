// The child process in which the API probes uploads. It ends when its parent's channel closes.
import { InputError, messageOf } from "@crowdfarm/common";
import type { AssetFiles } from "@crowdfarm/stages";
import { probeAsset } from "@crowdfarm/stages/probe";
import type { ProbeAnswer } from "./prober.ts";

process.on("message", async (files: AssetFiles) => {
  const answer: ProbeAnswer = await probeAsset(files).then(
    (summary) => ({ summary }),
    (error: unknown) => ({ error: messageOf(error), isInput: error instanceof InputError }),
  );
  process.send?.(answer, () => {});
});
