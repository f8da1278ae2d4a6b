// Compiles each AssemblyScript file in packages/kernels/assembly into a module of packages/kernels/src/generated.
// Its folders hold the files that those import.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { readJson, root } from "./root.mjs";

const [sources, generated] = ["assembly", "src/generated"].map((folder) => path.join(root, "packages/kernels", folder));

const FLAGS = [
  "-O3 --noAssert --runtime stub --use abort= --bindings esm --outFile out.wasm --enable simd,threads",
  // As `Kernel` makes its memory.
  "--importMemory --sharedMemory --noExportMemory --initialMemory 1 --maximumMemory 65536",
  // No array is in the first kilobyte, so small offsets can be folded into loads and stores.
  "--lowMemoryUnused",
  // A profile then names the functions.
  "--debug",
].flatMap((line) => line.split(" "));

/** A decorator on a function is not TypeScript, which the linter reads these files as, so it is written as a comment. */
const withDecorators = (text) => text.replaceAll(/\/\*\* (@inline|@unmanaged) \*\//g, "$1");

const read = (file) => readFileSync(path.join(sources, file), "utf8");

/** Of all that a module is made from, so that an unchanged one is not compiled again. */
function stampOf(files) {
  const { devDependencies } = readJson("package.json");
  const parts = [readFileSync(fileURLToPath(import.meta.url), "utf8"), devDependencies.assemblyscript];
  const texts = files.map((file) => (existsSync(path.join(sources, file)) ? read(file) : ""));
  return createHash("sha256")
    .update(JSON.stringify([parts, texts]))
    .digest("hex");
}

function isCurrent(target) {
  if (!existsSync(target)) return false;
  const [, stamp, ...files] = readFileSync(target, "utf8").split("\n", 1)[0].split(" ");
  return stamp === stampOf(files);
}

async function compile(entry, target) {
  const { default: asc } = await import("assemblyscript/asc");
  const [files, outputs] = [[], {}];
  const { error, stderr } = await asc.main([entry, ...FLAGS], {
    readFile(file) {
      if (!existsSync(path.join(sources, file))) return null;
      files.push(file);
      return withDecorators(read(file));
    },
    writeFile(file, contents) {
      outputs[path.basename(file)] = contents;
    },
    listFiles: () => [],
  });
  if (error) throw new Error(`${entry} does not compile:\n${stderr}`);
  const functions = [...outputs["out.d.ts"].matchAll(/^export declare function (.*)$/gm)].map(([, line]) => line);
  const base64 = Buffer.from(outputs["out.wasm"]).toString("base64");
  const lines = [
    `// ${stampOf(files)} ${files.join(" ")}`,
    'import type { KernelCode } from "../kernel.ts";',
    `export interface Exports {\n${functions.join("\n")}\n}`,
    `export const code: KernelCode<Exports> = { base64: "${base64}" };\n`,
  ];
  writeFileSync(target, lines.join("\n"));
}

mkdirSync(generated, { recursive: true });
for (const entry of readdirSync(sources).filter((name) => name.endsWith(".ts"))) {
  const target = path.join(generated, entry);
  if (!isCurrent(target)) await compile(entry, target);
}
