// Bundles the workspaces into dist/. Third-party packages stay outside, as the published package's dependencies.
// The client's event parser is not one of those, so that the client loads nothing else.
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import "./database/generate.mjs";
import "./kernels.mjs";
import { clientDeclarations } from "./client-declarations.mjs";
import { dashboardFiles } from "./dashboard-files.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = path.join(root, "dist");
const { dependencies } = JSON.parse(await readFile(path.join(root, "package.json"), "utf8"));

const dashboard = dashboardFiles(root, path.join(dist, "dashboard"));
const { outputFiles } = await build({
  absWorkingDir: root,
  // These find one another by name, and shared chunks lie beside them.
  entryPoints: {
    cli: "services/cli/src/main.ts",
    client: "packages/client/src/index.ts",
    "stage-process": "services/cli/src/stage-process.ts",
    "errand-process": "services/cli/src/errand-process.ts",
    "pglite-thread": "packages/database/src/pglite-thread.js",
  },
  outdir: dist,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  external: Object.keys(dependencies),
  write: false,
}).catch(() => process.exit(1));

// A command may start at any moment, so each file appears whole, and chunks before the entries that import them.
const isChunk = (file) => /-[A-Z\d]{8}\.js$/.test(file.path);
const declarations = await clientDeclarations(root, path.join(dist, "types"));
const files = [...outputFiles.toSorted((a, b) => isChunk(b) - isChunk(a)), ...declarations, ...(await dashboard)];
for (const file of files) {
  await mkdir(path.dirname(file.path), { recursive: true });
  const draft = `${file.path}.${process.pid}`;
  await writeFile(draft, file.contents ?? file.text, { mode: file.text?.startsWith("#!") ? 0o755 : 0o644 });
  await rename(draft, file.path);
}

// Commands that are already running still load the earlier build's chunks, so only a release clears them away.
if (["pack", "publish"].includes(process.env.npm_command)) {
  const built = new Set(files.map((file) => file.path));
  for (const entry of await readdir(dist, { recursive: true, withFileTypes: true })) {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.isFile() && !built.has(file)) await rm(file);
  }
}
