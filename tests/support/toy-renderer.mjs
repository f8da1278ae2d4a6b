// Stands in for a renderer: toy-renderer.mjs MODE SCENE OUTPUT FRAME
import { readFileSync, writeFileSync } from "node:fs";

const [mode, scene, output, frame] = process.argv.slice(2);
const image = `${output}.${frame}.txt`;

const MODES = {
  tell: () =>
    writeFileSync(
      image,
      JSON.stringify({ args: process.argv.slice(3), env: process.env, scene: readFileSync(scene, "utf8") }),
    ),
  async paint() {
    const create = { width: 32, height: 18, channels: 3, background: "teal" };
    await (await import("sharp")).default({ create }).toFile(`${output}.${frame}.jpg`);
  },
  skip: () => frame !== "2" && writeFileSync(image, frame === "3" ? "" : "picture"),
  fail() {
    console.error("No licence is free");
    process.exit(3);
  },
  hang() {
    console.log(
      `at work: ${JSON.stringify({ pid: process.pid, folder: process.cwd(), display: process.env.DISPLAY })}`,
    );
    setInterval(() => {}, 1000);
  },
  grow() {
    globalThis.hoard = Buffer.alloc(400 * 2 ** 20, 1);
    setInterval(() => {}, 1000);
  },
  spin() {
    while (process.cpuUsage().user < 1_000_000);
    writeFileSync(image, "picture");
  },
};
MODES[mode]();
