import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { readJson, root } from "../root.mjs";

const LIBRARY = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE = /^(licen[cs]e|copying|notice)/i;

/** The notices of the libraries that some source files belong to, as Markdown. */
export function licences(sources) {
  const folders = new Set(sources.flatMap((source) => LIBRARY.exec(source)?.[0] ?? []));
  const sections = [...folders].sort().map((folder) => {
    const { name, version, license } = readJson(path.join(folder, "package.json"));
    const notices = readdirSync(path.join(root, folder))
      .filter((file) => NOTICE.test(file))
      .map((file) => readFileSync(path.join(root, folder, file), "utf8").trim());
    return [`## ${name} ${version} (${license})`, ...notices].join("\n\n");
  });
  return `${["# Licences of the bundled libraries", ...sections].join("\n\n")}\n`;
}
