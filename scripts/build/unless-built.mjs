import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { root } from "../root.mjs";

const SOURCES = ["package.json", "package-lock.json", "tsconfig.json", "packages", "prisma", "scripts", "services"];
const OUTPUTS = ["dist", "packages/database/src/generated", "packages/kernels/src/generated"];
const STAMP = path.join(root, "node_modules/.cache/crowdfarm/built");

/** The name, size and time of each file in some places, but for those in `others`. */
function listing(places, others = []) {
  return places.flatMap((place) => {
    const stats = statSync(path.join(root, place), { throwIfNoEntry: false });
    if (!stats || others.includes(place)) return [];
    if (!stats.isDirectory()) return `${place} ${stats.size} ${stats.mtimeMs}`;
    const entries = readdirSync(path.join(root, place)).map((name) => `${place}/${name}`);
    return listing(entries, others);
  });
}

/** Calls `build`, unless no source and no output has changed since it last ended. */
export async function unlessBuilt(build) {
  // Taken first, so that a source which is saved during a build is built by the next.
  const sources = listing(SOURCES, OUTPUTS);
  const stamp = () => [...sources, ...listing(OUTPUTS)].join("\n");
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === stamp()) return;
  await build();
  mkdirSync(path.dirname(STAMP), { recursive: true });
  writeFileSync(STAMP, stamp());
}
