import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { solvers } from "@crowdfarm/solvers";
import { bodyOf, boxMember, builtin, inputFor, mean, ring } from "@crowdfarm/solvers/testing";
import { figure, leastCpuMs } from "./figure.ts";

const [RINGS, EACH] = [100, 100];
/** Metres round each ring. */
const ROUND = 3000;
const CAR = builtin("car");
const DRIVERS = { speed: 14, headway: 1.2, gap: 2, acceleration: 1, braking: 2 };
/** SUMO's steps are whole milliseconds. */
const FPS = 25;
/** Seconds. */
const [WARM_UP, TIMED] = [4, 20];

/** The whole of a frame: the model, each car's place and attitude, and any clips that it has. */
async function ours(car) {
  const radius = ROUND / (2 * Math.PI);
  const rings = Array.from({ length: RINGS }, (_, i) => {
    const { points, closed } = ring(radius, 256);
    return {
      closed,
      points: points.map(([x, y, z]) => [x + 3 * radius * (i % 10), y, z + 3 * radius * Math.floor(i / 10)]),
    };
  });
  const fields = { lanes: "rings", count: RINGS * EACH, scale: 1, ...DRIVERS };
  const more = { cast: [car], curves: () => rings, warn: console.warn };
  const { frameAt } = await solvers.traffic(
    inputFor("traffic", fields, { ...more, fps: FPS, last: FPS * (WARM_UP + TIMED) }),
  );
  let frame = 0;
  while (frame < FPS * WARM_UP) frameAt(frame++);
  const drive = () => {
    while (frame < FPS * (WARM_UP + TIMED)) frameAt(frame++);
  };
  const ms = leastCpuMs(drive, 1) / (FPS * TIMED);
  const [from, to] = [0, 1].map((more) => frameAt(frame + more).positions.slice());
  const speeds = Array.from(
    { length: from.length / 3 },
    (_, car) => FPS * Math.hypot(to[3 * car] - from[3 * car], to[3 * car + 2] - from[3 * car + 2]),
  );
  return { ms, vehicles: speeds.length, metresASecond: mean(speeds) };
}

const NOT_FOUND = 127;

const xml = (root, lines) => `<${root}>\n${lines.join("\n")}\n</${root}>\n`;

/** A ring is two edges of one lane, with nothing to give way to. */
function writeScene(folder) {
  const halves = Array.from({ length: 2 * RINGS }, (_, half) => half);
  const { speed, headway, gap, acceleration, braking } = DRIVERS;
  const corner = (half, out) => `${100 * (half - (half % 2)) + out},500`;
  const files = {
    "nodes.xml": xml(
      "nodes",
      halves.map((half) => `<node id="${half}" x="${100 * (half - (half % 2))}" y="${1000 * (half % 2)}"/>`),
    ),
    "edges.xml": xml(
      "edges",
      halves.map(
        (half) =>
          `<edge id="${half}" from="${half}" to="${half ^ 1}" speed="${speed}" length="${ROUND / 2}" shape="${corner(half, half % 2 ? -50 : 50)}"/>`,
      ),
    ),
    "links.xml": xml(
      "connections",
      halves.map((half) => `<connection from="${half}" to="${half ^ 1}" fromLane="0" toLane="0"/>`),
    ),
    "cars.xml": xml("routes", [
      `<vType id="car" carFollowModel="IDM" length="${bodyOf(CAR).length}" speedDev="0" tau="${headway}" minGap="${gap}" accel="${acceleration}" decel="${braking}"/>`,
      ...halves.flatMap((half) => [
        `<route id="${half}" edges="${half} ${half ^ 1}"/>`,
        ...Array.from(
          { length: EACH / 2 },
          (_, car) =>
            `<vehicle id="${half}.${car}" type="car" route="${half}" depart="0" departPos="${ROUND / 2 - ((car + 0.5) * ROUND) / EACH}" departSpeed="10"/>`,
        ),
      ]),
    ]),
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(path.join(folder, name), text);
}

/** It writes no places. Loading and the warm-up are taken off by a second, shorter run. */
function sumo() {
  const folder = mkdtempSync(path.join(tmpdir(), "crowdfarm-sumo-"));
  /** The shell's `times` ends what it prints with its children's CPU time. */
  function call(command) {
    try {
      return execFileSync("sh", ["-c", `${command} --xml-validation never && times`], {
        cwd: folder,
        encoding: "utf8",
        stdio: "pipe",
      });
    } catch (error) {
      throw error.status === NOT_FOUND ? new Error("SUMO is not on the PATH. On Debian: apt-get install sumo") : error;
    }
  }
  function msUntil(seconds) {
    const printed = call(
      [
        "sumo -n net.xml -r cars.xml --xml-validation.net never --xml-validation.routes never --no-step-log",
        `--step-length ${1 / FPS} --end ${seconds + 1 / FPS} --summary-output summary.xml --summary-output.period ${seconds}`,
      ].join(" "),
    );
    const times = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].slice(-2);
    return times.reduce((sum, [, minutes, seconds]) => sum + 1000 * (60 * minutes + Number(seconds)), 0);
  }
  try {
    writeScene(folder);
    call("netconvert -n nodes.xml -e edges.xml -x links.xml --no-internal-links -o net.xml");
    const short = msUntil(WARM_UP);
    const ms = (msUntil(WARM_UP + TIMED) - short) / (FPS * TIMED);
    const last = readFileSync(path.join(folder, "summary.xml"), "utf8").split("<step ").at(-1);
    const [vehicles, metresASecond] = ["running", "meanSpeed"].map((name) => Number(last.match(` ${name}="(.*?)"`)[1]));
    return { ms, vehicles, metresASecond, version: /Version (\S+)/.exec(call("sumo --version"))[1] };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function measure() {
  const { halfWidth, height, length } = bodyOf(CAR);
  // SUMO's cars have no wheels to turn.
  const [peer, own] = [sumo(), await ours(boxMember("car", [2 * halfWidth, height, length]))];
  return [
    figure({
      ...{ name: "traffic", ours: own.ms, beside: peer.ms, unit: "ms a step", peer: "SUMO with IDM", target: 20 },
      holds: own.vehicles === peer.vehicles && Math.abs(own.metresASecond / peer.metresASecond - 1) < 0.03,
      details: { ours: own, sumo: peer, msWithWheelsTurning: (await ours(CAR)).ms },
    }),
  ];
}
