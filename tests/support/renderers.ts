import path from "node:path";
import { scratchFolder } from "./cli.ts";
import { root } from "./needs.ts";
import { writeFiles } from "./shots.ts";

/** A profile for one of the modes of toy-renderer.mjs. */
export function toyRenderer(mode, ...more) {
  const script = path.join(root, "tests/support/toy-renderer.mjs");
  return { command: [process.execPath, script, mode, "{scene}", "{output}", "{frame}", ...more] };
}

export function profilesFile(renderers) {
  return path.join(writeFiles(scratchFolder(), { "renderers.yaml": JSON.stringify({ renderers }) }), "renderers.yaml");
}
