// Bundles the command, its child processes and the client. They take in every library but the package's `dependencies`,
// so an install is small, starts quickly, and has the versions that the tests ran on.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { readJson, root } from "../root.mjs";
import { licences } from "./licences.mjs";

/** The files that bundled libraries look for beside their own code. They go under dist/files. */
const DATA_FILES = {
  "@fastify/swagger-ui": /^static\//,
  "jolt-physics": /^dist\/jolt-physics\.multithread\.wasm\.wasm$/,
};

/** A CommonJS library needs this for Node's own modules. */
const REQUIRE = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

const modules = path.join(root, "node_modules");

/** Tells the code of those libraries that it lies among the copies of their files. */
const besideDataFiles = {
  name: "beside-data-files",
  setup(bundler) {
    const filter = new RegExp(`/node_modules/(${Object.keys(DATA_FILES).join("|")})/.*\\.js$`);
    bundler.onLoad({ filter }, ({ path: file }) => {
      const place = path.join("/files", path.relative(modules, file));
      const contents = readFileSync(file, "utf8")
        .replaceAll("import.meta.url", `new URL(".${place}", import.meta.url).href`)
        .replaceAll("__dirname", `(__dirname + "${path.dirname(place)}")`);
      return { contents };
    });
  },
};

function dataFiles(folder) {
  return Object.entries(DATA_FILES).flatMap(([library, pattern]) =>
    readdirSync(path.join(modules, library), { recursive: true })
      .filter((file) => pattern.test(file))
      .map((file) => ({
        path: path.join(folder, "files", library, file),
        contents: readFileSync(path.join(modules, library, file)),
      })),
  );
}

/** Gives `{ path, contents }` for each file that belongs under `folder`, and last the entries that import the others. */
export async function programs(folder) {
  const common = {
    absWorkingDir: root,
    outdir: folder,
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20.19",
    // zod is installed only for the client's types.
    external: Object.keys(readJson("package.json").dependencies).filter((name) => name !== "zod"),
    metafile: true,
    write: false,
  };
  const bundles = await Promise.all([
    build({
      ...common,
      // These find one another by name, and shared chunks lie beside them.
      entryPoints: {
        cli: "services/cli/src/main.ts",
        "stage-process": "services/cli/src/stage-process.ts",
        "errand-process": "services/cli/src/errand-process.ts",
        "pglite-thread": "packages/database/src/pglite-thread.js",
      },
      splitting: true,
      banner: { js: REQUIRE },
      define: { __dirname: "import.meta.dirname" },
      plugins: [besideDataFiles],
    }),
    // By itself, so that it loads no other file and nothing of Node's.
    build({ ...common, entryPoints: { client: "packages/client/src/index.ts" } }),
  ]);

  const sources = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const isChunk = (file) => /-[A-Z\d]{8}\.js$/.test(file.path);
  return [
    { path: path.join(folder, "licenses.md"), contents: licences(sources) },
    ...dataFiles(folder),
    ...bundles.flatMap(({ outputFiles }) => outputFiles).sort((a, b) => isChunk(b) - isChunk(a)),
  ];
}
