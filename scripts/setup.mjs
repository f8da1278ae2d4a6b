// Makes a checkout ready to run: installs its dependencies if they are missing or out of date, then builds if anything has changed.
// It uses nothing but Node, since on a fresh clone there is nothing else.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { unlessBuilt } from "./build/unless-built.mjs";
import { isRelease, readJson, root } from "./root.mjs";

function isInstalled() {
  // npm writes this file last, so an interrupted install does not pass for a whole one.
  const record = "node_modules/.package-lock.json";
  if (!existsSync(path.join(root, record))) return false;
  const installed = readJson(record).packages;
  return Object.entries(readJson("package-lock.json").packages).every(
    ([place, wanted]) =>
      place === "" ||
      wanted.optional ||
      wanted.devOptional ||
      (place in installed && installed[place].version === wanted.version),
  );
}

if (!isInstalled()) {
  // `npm i -g git+…` passes --global on to this install, and NODE_ENV=production would leave out the build tools.
  const place = ["--global=false", "--prefix=.", "--include=dev"];
  const flags = [...place, "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  console.error("Installing dependencies…");
  execFileSync(process.execPath, [process.env.npm_execpath, "ci", ...flags], { cwd: root, stdio: ["ignore", 2, 2] });
}

const build = () => import("./build/main.mjs");
if (isRelease) await build();
else await unlessBuilt(build);
