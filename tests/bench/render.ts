// One usdrecord frame of 5,000 mannequins, beside the same shot with the optimiser off.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import sharp from "sharp";
import { tool } from "../crowd/openusd.ts";
import { onPath, root, shared } from "../support/needs.ts";
import { figure } from "./figure.ts";
import { UNOPTIMISED, withEmptyHome } from "./run-shot.ts";

const MANNEQUIN = shared("assets/characters/quaternius/AnimationLibrary_Godot_Standard.gltf");
const FRAME = 1012;
const [WIDTH, HEIGHT] = [1280, 720];

/** Seen from above its front, so that nearly everyone shows and the cull has little to drop. */
const SHOT = {
  specVersion: 1,
  show: "bench",
  shot: "mannequins",
  frames: "1001-1024",
  fps: 24,
  seed: 7,
  camera: {
    resolution: [WIDTH, HEIGHT],
    focalLength: 35,
    keys: [
      { frame: 1001, position: [0, 14, 68], lookAt: [0, 0, 12] },
      { frame: 1024, position: [1.5, 14, 67], lookAt: [0, 0, 12] },
    ],
  },
  set: [{ name: "ground", box: [160, 0.2, 160], position: [0, -0.1, 0] }],
  characters: { mannequin: { asset: MANNEQUIN } },
  layers: [
    {
      name: "crowd",
      solver: "stand",
      characters: ["mannequin"],
      clips: ["Idle_Loop", "Idle_Talking_Loop", "Dance_Loop"],
      count: 5000,
      area: { center: [0, 0, 0], size: [70, 80] },
    },
  ],
  preview: { frames: false },
};

const CAMERA_ALONE = `#usda 1.0
(upAxis = "Y")
def "World" {
    def "Camera" (references = @./scene.usda@</World/Camera>) {
    }
}
`;

/** The pictures are compared in squares of this many pixels a side, since a level of detail moves edges by one or two. */
const SQUARE = 8;
const MOST_UNLIKE = 0.01;

function record(out, scene) {
  const flags = ["--camera", "/World/Camera", `--frames=${FRAME}`, "--imageWidth", String(WIDTH)];
  const usdrecord = [tool("python"), tool("usdrecord"), ...flags, `${scene}.usda`, `${scene}.#.png`];
  const command = ["-a", tool("python"), path.join(root, "tests/bench/measure_process.py"), ...usdrecord];
  // xvfb-run sends its command's errors to its output too.
  const printed = String(execFileSync("xvfb-run", command, { cwd: out, stdio: "pipe" }));
  return JSON.parse(printed.trim().split("\n").at(-1));
}

/** The share of the squares in which some channel's mean differs by more than 12 of 255. */
async function shareUnlike(outs) {
  const squaresOf = (out) =>
    sharp(path.join(out, `scene.${FRAME}.png`))
      .flatten()
      .resize(WIDTH / SQUARE, HEIGHT / SQUARE, { kernel: "linear" })
      .raw()
      .toBuffer();
  const [a, b] = await Promise.all(outs.map(squaresOf));
  const unlike = new Set([...a.keys()].filter((at) => Math.abs(a[at] - b[at]) > 12).map((at) => Math.floor(at / 3)));
  return unlike.size / (a.length / 3);
}

export function measure() {
  if (!onPath("usdchecker"))
    throw new Error("OpenUSD is not on the PATH: micromamba install -c conda-forge openusd=25.11");
  if (!onPath("xvfb-run")) throw new Error("xvfb-run is missing: apt install xvfb xauth libgl1-mesa-dri libglx-mesa0");
  if (!existsSync(MANNEQUIN)) throw new Error(`${MANNEQUIN} is missing: set CROWDFARM_TEST_FILES to the test files`);
  return withEmptyHome(async (run) => {
    const [optimised, plain] = [SHOT, { ...SHOT, optimize: UNOPTIMISED }].map(run);
    writeFileSync(path.join(optimised.out, "empty.usda"), CAMERA_ALONE);
    // Once unmeasured, so that neither side pays to read OpenUSD from the disk, or to compile the shaders.
    record(optimised.out, "scene");
    const empty = record(optimised.out, "empty");
    const [ours, beside] = [optimised, plain].map(({ out, manifest }) => ({
      ...record(out, "scene"),
      ...manifest.stats,
    }));
    const unlike = await shareUnlike([optimised.out, plain.out]);
    const both = { peer: "the optimiser off", holds: unlike <= MOST_UNLIKE };
    const details = { ours, beside, empty, unlike };
    const [oursMb, besideMb] = [ours, beside].map(({ peakMb }) => peakMb - empty.peakMb);
    return [
      figure({
        ...both,
        name: "render-time",
        ours: ours.seconds,
        beside: beside.seconds,
        unit: "s",
        target: 10,
        details,
      }),
      figure({ ...both, name: "render-memory", ours: oursMb, beside: besideMb, unit: "MB", target: 4.5, details }),
    ];
  });
}
