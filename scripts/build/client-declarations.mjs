// The type declarations of `crowdfarm/client`. The workspaces are not published, so those that the client's types come
// from are included, and named by relative paths.
import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { root } from "../root.mjs";

const ENTRY = "packages/client/src/index.ts";
const SPECIFIER = /(?<=from |import\()"((?:\.|@crowdfarm\/)[^"]*)"/g;
const require = createRequire(import.meta.url);

/** Gives `{ path, contents }` for each file that belongs under `folder`. */
export async function clientDeclarations(folder) {
  const scratch = await mkdtemp(path.join(tmpdir(), "crowdfarm-types-"));
  try {
    const tsc = path.join(path.dirname(require.resolve("typescript/package.json")), "bin/tsc");
    const flags = ["--project", "packages/client/tsconfig.types.json", "--outDir", scratch];
    await promisify(execFile)(process.execPath, [tsc, ...flags], { cwd: root });

    const files = [];
    // A set's iteration reaches what is added on the way.
    const sources = new Set([ENTRY]);
    for (const source of sources) {
      const name = source.replace(/\.ts$/, ".d.ts");
      const contents = (await readFile(path.join(scratch, name), "utf8")).replace(SPECIFIER, (_, specifier) => {
        const target = specifier.startsWith(".")
          ? path.join(path.dirname(source), specifier)
          : path.relative(root, require.resolve(specifier));
        sources.add(target);
        return `"./${path.relative(path.dirname(source), target).replace(/\.ts$/, ".js")}"`;
      });
      files.push({ path: path.join(folder, name), contents });
    }
    return files;
  } finally {
    await rm(scratch, { recursive: true });
  }
}
