import { execFile } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { onPath, root } from "../support/needs.ts";

export const tool = (name) => path.join(path.dirname(realpathSync(onPath("usdchecker"))), name);

/** With the Python that stands beside OpenUSD's tools. */
export async function python(script, args) {
  const options = { maxBuffer: 2 ** 28, env: { ...process.env, PYTHONDONTWRITEBYTECODE: "1" } };
  const command = [path.join(root, "tests/crowd", script), ...args.map(String)];
  return promisify(execFile)(tool("python"), command, options).catch((error) => {
    if (!error.stdout) throw error;
    return error;
  });
}

/** The judge's last line: its figure, or "fault: …". */
export async function judge(...args) {
  return (await python("judge_scene.py", args)).stdout.trim().split("\n").at(-1);
}

/** Each moment is a frame, or [frame, offset]. */
export async function readScene(out, ...moments) {
  const { stdout, stderr } = await python("read_scene.py", [out, ...moments]);
  return { ...JSON.parse(stdout), complaints: stderr };
}

export async function readXml(...texts) {
  return JSON.parse((await python("read_xml.py", texts)).stdout);
}

/** Has usdrecord draw a frame of an output folder into it. */
export async function record(out, frame, width, file) {
  const { camera } = JSON.parse(readFileSync(path.join(out, "manifest.json"), "utf8"));
  const flags = ["--camera", camera, `--frames=${frame}`, "--imageWidth", String(width)];
  const command = ["-a", tool("python"), tool("usdrecord"), ...flags, "scene.usda", file];
  await promisify(execFile)("xvfb-run", command, { cwd: out });
}
