// Bundles the web page, with all its libraries, fonts and icons.
import path from "node:path";
import { build } from "vite";
import { root } from "../root.mjs";

/** Gives `{ path, contents }` for each file that belongs under `folder`, and last the page that names the others. */
export async function dashboardFiles(folder) {
  // Vite would take this from the environment, where a test runner sets it too.
  process.env.NODE_ENV = "production";
  const { output } = await build({
    root: path.join(root, "services/dashboard"),
    base: "/ui/",
    configFile: false,
    logLevel: "error",
    resolve: { alias: { "node:path": "pathe" } },
    build: {
      write: false,
      // The page's policy allows no font as a data URL.
      assetsInlineLimit: 0,
      reportCompressedSize: false,
      license: { fileName: "licenses.md" },
      // So the page takes only what it calls from the workspaces, and none of their code for Node.
      rolldownOptions: { treeshake: { moduleSideEffects: (id) => !id.startsWith(path.join(root, "packages")) } },
    },
  });
  return output
    .toSorted((a, b) => (a.fileName === "index.html") - (b.fileName === "index.html"))
    .map(({ fileName, code, source }) => ({ path: path.join(folder, fileName), contents: code ?? source }));
}
