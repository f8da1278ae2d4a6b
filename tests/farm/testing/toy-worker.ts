import { fileURLToPath } from "node:url";
import { startWorker } from "@crowdfarm/worker";

const TSX = ["--import", "tsx"];

const TOYS = ["join", "spin", "refuse", "break", "crashOnce", "grow", "borrow", "chatter", "blame"];

export const versions = (version) => TOYS.map((stage) => ({ stage, version }));

export function startToyWorker(options) {
  const stageEntry = fileURLToPath(new URL("toy-stages.ts", import.meta.url));
  return startWorker({ slots: 2, versions: versions("1"), release: "test", stageEntry, execArgv: TSX, ...options });
}
