// Runs the scripts of docs/clients.md, as they stand there, from a folder outside the checkout.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { Client } from "@crowdfarm/client";
import { beforeAll, expect, it } from "vitest";
import { scratchFolder, startService } from "../support/cli.ts";
import { describeWith, onPath, root } from "../support/needs.ts";
import { writeFiles } from "../support/shots.ts";

const page = readFileSync(path.join(root, "docs/clients.md"), "utf8");
const blocks = (language) =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\`$`, "gms"))].map(([, code]) => code);
const [rig, shot] = blocks("json");
const programs = (...names) => names.map((name) => ({ met: () => onPath(name), what: name }));

let url;
let farm;
beforeAll(async () => {
  ({ url } = await startService(["serve", "--slots", "2"]));
  farm = new Client({ url });
  await farm.rigs.publish(JSON.parse(rig), { bless: true });
});

const run = (cwd, program, ...args) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, CROWDFARM_URL: url, CROWDFARM_TOKEN: "" } });

/** Each script publishes a crowd of its own size, so that its redistribution has work to do. */
async function expectTasksDone(folder, count, ...command) {
  writeFiles(folder, { "rig.json": rig.replace('"count": 20', `"count": ${count}`), "shot.json": shot });
  const { stdout } = await run(folder, ...command);
  const [latest, first] = (await farm.runs()).items;
  const ran = (await farm.jobs(latest.id)).filter((job) => !job.cached);
  expect(stdout).toBe(`${ran.length} jobs would run\nsucceeded\n`);
  expect((await farm.batchReport(latest.batch)).shots).toMatchObject([
    { before: { agents: 20 }, after: { agents: count } },
  ]);
  const picture = await fetch(`${url}/v1/runs/${first.id}/files/preview/1001.png`);
  expect(readFileSync(path.join(folder, "1001.png"))).toEqual(Buffer.from(await picture.arrayBuffer()));
}

/** A project that has the package's own files and zod, and none of the workspaces. */
function consumer(source) {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", lib: ["es2022"], types: ["node"] };
  const folder = writeFiles(scratchFolder(), {
    "package.json": '{ "type": "module" }',
    "tsconfig.json": JSON.stringify({ compilerOptions }),
    "main.ts": source,
  });
  const modules = path.join(folder, "node_modules");
  mkdirSync(path.join(modules, "@types"), { recursive: true });
  for (const file of ["package.json", "dist"])
    cpSync(path.join(root, file), path.join(modules, "crowdfarm", file), { recursive: true });
  for (const name of ["zod", "@types/node"])
    symlinkSync(path.join(root, "node_modules", name), path.join(modules, name));
  return folder;
}

const compile = (folder) =>
  run(folder, process.execPath, path.join(root, "node_modules/typescript/bin/tsc")).then(
    () => "",
    ({ stdout, message }) => stdout || message,
  );

it("compiles and runs the TypeScript script", async () => {
  const folder = consumer(blocks("ts").join("\n"));
  expect(await compile(folder)).toBe("");
  await expectTasksDone(folder, 5, process.execPath, "main.js");
});

it("does not compile a misuse of the client", async () => {
  const misuses = [
    '(await farm.run("id")).state === "done";',
    "(await farm.submit({}, { dryRun: true })).id;",
    'await farm.rigs.redistribute("queue", { version: "2" });',
    '(await farm.batch("id")).runs[0].progress.percent;',
    'await import("crowdfarm/dist/client.js");',
  ];
  const start = 'import { Client } from "crowdfarm/client"; const farm = new Client({ url: "" });';
  const errors = await compile(consumer([start, ...misuses].join("\n")));
  expect(errors.match(/^\S+\(\d+/gm)).toEqual(misuses.map((_, i) => `main.ts(${i + 2}`));
});

it("stops waiting when it is told to", async () => {
  const stuck = await farm.submit({
    ...JSON.parse(shot),
    show: "other",
    rig: undefined,
    ...JSON.parse(rig).template,
    farm: { stages: { cull: { tag: "none" } } },
  });
  const stop = new AbortController();
  await expect(farm.waitForRun(stuck.id, { signal: stop.signal, onProgress: () => stop.abort() })).rejects.toThrow(
    /aborted/,
  );
  await farm.control(stuck.id, "cancel");
  expect((await farm.waitForRun(stuck.id)).state).toBe("cancelled");
});

describeWith(programs("curl", "jq"), "the curl script", () => {
  it("runs", () => expectTasksDone(scratchFolder(), 6, "sh", "-c", blocks("sh").join("\n")));
});

describeWith(programs("python3"), "the Python script", () => {
  it("runs", () => expectTasksDone(scratchFolder(), 7, "python3", "-I", "-S", "-c", blocks("python").join("\n")));
});
