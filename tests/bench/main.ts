// npm run bench -- [NAME…] [--json]
// Each file of benchmarks runs in a process of its own, so that none inherits another's heap or compiled code.
import { fork } from "node:child_process";
import { once } from "node:events";
import { inspect, parseArgs } from "node:util";

/** Each benchmark's file. Its `measure(names)` returns the figures of those that are asked for. */
const FILES = {
  "scene-bytes": "scene-bytes",
  "render-time": "render",
  "render-memory": "render",
  poses: "poses",
  avoidance: "avoidance",
  traffic: "traffic",
  pbd: "pbd",
  cull: "cull",
  dispatch: "dispatch",
  workers: "workers",
  growth: "growth",
  courtyard: "shots",
  stadium: "shots",
  city: "shots",
  giant: "shots",
  polls: "polls",
};

async function measureApart(file, names) {
  const child = fork(new URL("measure-file.ts", import.meta.url), [file, ...names], { stdio: ["ignore", 2, 2, "ipc"] });
  let figures = names.map((name) => ({ name, ratio: null, met: false, error: "its process ended early" }));
  child.on("message", (sent) => {
    figures = sent;
  });
  await once(child, "close");
  return figures;
}

const rounded = (value) => (Number.isFinite(value) ? Number(value.toPrecision(3)) : "");

function printTable(figures) {
  const row = ({ name, ours, beside, unit, peer, ratio, target, met, error }) => [
    name,
    error
      ? { met: `not run: ${error}` }
      : { ours: rounded(ours), beside: rounded(beside), unit, peer, ratio: rounded(ratio), target, met },
  ];
  console.table(Object.fromEntries(figures.map(row)));
  for (const { name, details } of figures)
    if (details) console.log(name, inspect(details, { depth: 4, breakLength: 120 }));
}

const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });
const unknown = positionals.find((name) => !Object.hasOwn(FILES, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". The names are: ${Object.keys(FILES).join(", ")}.`);
  process.exit(2);
}

const names = positionals.length > 0 ? [...new Set(positionals)] : Object.keys(FILES);
const figures = [];
for (const file of new Set(names.map((name) => FILES[name]))) {
  const own = names.filter((name) => FILES[name] === file);
  console.error(`Measuring ${own.join(", ")}…`);
  figures.push(...(await measureApart(file, own)));
}
if (values.json) console.log(JSON.stringify(figures, null, 2));
else printTable(figures);
// A missed target is a result. Only a benchmark that could not run is a failure.
process.exitCode = figures.some(({ error }) => error) ? 1 : 0;
