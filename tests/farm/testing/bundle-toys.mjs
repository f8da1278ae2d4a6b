// Runs once before all tests. They start scores of stage processes, and a bundle starts in a fifth of the time.
import path from "node:path";
import { build } from "esbuild";
import { readJson, root } from "../../../scripts/root.mjs";

/** Under node_modules, where it finds the libraries. */
export const TOY_ENTRY = path.join(root, "node_modules/.cache/crowdfarm/toys/toy-stages.mjs");

export async function setup() {
  const { dependencies, devDependencies } = readJson("package.json");
  await build({
    entryPoints: [path.join(root, "tests/farm/testing/toy-stages.ts")],
    outdir: path.dirname(TOY_ENTRY),
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: Object.keys({ ...dependencies, ...devDependencies }),
  });
}
