import { startWorker } from "@crowdfarm/worker";
import { TOY_ENTRY } from "./bundle-toys.mjs";

const TOYS = ["join", "spin", "refuse", "break", "crashOnce", "grow", "borrow", "chatter", "blame"];

export const versions = (version) => TOYS.map((stage) => ({ stage, version }));

export function startToyWorker(options) {
  return startWorker({ slots: 2, versions: versions("1"), release: "test", stageEntry: TOY_ENTRY, ...options });
}
