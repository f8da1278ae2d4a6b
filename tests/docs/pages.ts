import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { root } from "../support/needs.ts";

export const PAGES = [
  "README.md",
  ...readdirSync(path.join(root, "docs"), { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

export const readPage = (page) => readFileSync(path.join(root, page), "utf8");

/** A page's fenced blocks. One that follows "Save this as `NAME`:" has that `file`. */
export function blocksOf(page) {
  const matches = readPage(page).matchAll(/(?:[Ss]ave\sthis\sas\s`([^`]+)`:\n\n)?^```(\w*)\n(.*?)^```$/gms);
  return [...matches].map(([, file, language, text]) => ({ file, language, text }));
}

/** The pages whose commands tests/overnight/manual.test.ts runs as they stand, but for `NOT_RUN`. */
export const RUN_PAGES = {
  tutorial: ["docs/tutorial.md"],
  fbx: ["docs/fbx.md"],
  example: ["README.md", "docs/api.md", "docs/rendering.md", "docs/output.md", "docs/review.md"],
  again: ["docs/cli.md", "docs/install.md"],
  others: ["docs/gallery.md", "docs/libraries.md", "docs/operations.md"],
};

/** The blocks that it leaves, by what they begin with. */
export const NOT_RUN = {
  "installs or tests crowdfarm, as .ci/run and the install tests do":
    /^(git clone|npm (install|config|pack|test|run (demo|farm)))/,
  "is a benchmark": /^(npm run (bench|build && npx tsx)|npx tsx)/,
  "is run by clients.test.ts": /^set -eu\n/,
  "needs Docker, root or a farm's own servers": /^(\(umask|sudo|pg_dump|createdb|curl -H "Authorization)/,
  "never ends": /^curl -N/,
};

export const isRun = ({ language, text }) =>
  language === "sh" && !Object.values(NOT_RUN).some((start) => start.test(text));
