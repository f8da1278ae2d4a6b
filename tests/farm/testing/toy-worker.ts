import { fileURLToPath } from "node:url";
import { startWorker } from "@crowdfarm/worker";

export const TSX = ["--import", "tsx"];

export function startToyWorker(options) {
  const stageEntry = fileURLToPath(new URL("toy-stages.ts", import.meta.url));
  return startWorker({ slots: 2, versionOf: () => "1", stageEntry, execArgv: TSX, ...options });
}
