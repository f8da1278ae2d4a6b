// Fills dist/.
import { mkdir, readdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import "../database/generate.mjs";
import "../kernels.mjs";
import { isRelease, root } from "../root.mjs";
import { clientDeclarations } from "./client-declarations.mjs";
import { dashboardFiles } from "./dashboard-files.mjs";
import { programs } from "./programs.mjs";

const dist = path.join(root, "dist");
const parts = [
  programs(dist),
  clientDeclarations(path.join(dist, "types")),
  dashboardFiles(path.join(dist, "dashboard")),
];
const files = (await Promise.all(parts)).flat();

// A command may start at any moment, so each file appears whole, and after those that it imports.
for (const file of files) {
  await mkdir(path.dirname(file.path), { recursive: true });
  const draft = `${file.path}.${process.pid}`;
  await writeFile(draft, file.contents, { mode: file.path === path.join(dist, "cli.js") ? 0o755 : 0o644 });
  await rename(draft, file.path);
}

// Commands that are already running still load the earlier build's chunks, so only a release clears them away.
if (isRelease) {
  const built = new Set(files.map((file) => file.path));
  for (const entry of await readdir(dist, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile() && !built.has(file)) await rm(file);
  }
}
