import { solvers } from "@crowdfarm/solvers";
import { inputFor, line, mean, PEOPLE, slab } from "@crowdfarm/solvers/testing";
import { Crowd, init } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";
import { figure, leastCpuMs } from "./figure.ts";

const WALKERS = 10_000;
/** Metres: a person to each square metre of a street, who all have further to go than there is time for. */
const [LENGTH, WIDTH, BEYOND] = [200, 50, 30];
const [RADIUS, SPEED] = [0.2, 1.34];
const FPS = 24;
/** Seconds before any are timed, and then timed one by one. */
const [WARM_UP, TIMED] = [3, 5];

/** Each has `step`, and `places` that gives everyone's x and z. */
async function ourCrowd() {
  const ends = [-LENGTH / 2, LENGTH / 2].map((x) => [x, 0]);
  const fields = {
    ...{ count: WALKERS, preRoll: 0, radius: RADIUS, scale: 1, speed: SPEED },
    lanes: ["east", "west"].map((curve) => ({ curve, width: WIDTH })),
    path: [["east", "west"]],
  };
  const { agents, frameAt } = await solvers.walk(
    inputFor("walk", fields, {
      ...{ cast: PEOPLE, last: FPS * (WARM_UP + TIMED), fps: FPS, warn: console.warn },
      set: [slab([-LENGTH / 2 - BEYOND, -WIDTH / 2 - 1, LENGTH / 2 + BEYOND, WIDTH / 2 + 1])],
      curves: (name) => [line(name === "east" ? ends : ends.toReversed())],
    }),
  );
  let frame = 0;
  let state = frameAt(frame);
  return {
    ways: Array.from(agents.ids, (_, agent) =>
      Math.sign(state.orientations[4 * agent + 1] * state.orientations[4 * agent + 3]),
    ),
    staying: [...agents.ids.keys()].filter((agent) => agents.dies[agent] === FPS * (WARM_UP + TIMED)),
    step() {
      state = frameAt(++frame);
    },
    places: () => Array.from(agents.ids, (_, agent) => [0, 2].map((axis) => state.positions[3 * agent + axis])),
  };
}

/** With the package's own settings, but for the walkers' size and speed. */
async function detourCrowd(places, ways) {
  await init();
  const [x, z] = [LENGTH / 2 + BEYOND, WIDTH / 2 + 1];
  const { navMesh } = generateSoloNavMesh([-x, 0, -z, -x, 0, z, x, 0, z, x, 0, -z], [0, 1, 2, 0, 2, 3], {
    maxEdgeLen: 0,
  });
  const crowd = new Crowd(navMesh, { maxAgents: places.length, maxAgentRadius: RADIUS });
  const agents = places.map(([x, z], walker) => {
    const agent = crowd.addAgent({ x, y: 0, z }, { radius: RADIUS, height: 1.75, maxSpeed: SPEED });
    agent.requestMoveTarget({ x: ways[walker] * (LENGTH / 2 + BEYOND - 2), y: 0, z });
    return agent;
  });
  return {
    step: () => crowd.raw.update(1 / FPS, undefined),
    places: () => agents.map((agent) => agent.position()).map(({ x, z }) => [x, z]),
  };
}

/** Pairs whose centres are nearer than three quarters of a body's width. */
function collisionsOf(places) {
  const sorted = places.toSorted((a, b) => a[0] - b[0]);
  let count = 0;
  sorted.forEach(([x, z], i) => {
    for (let j = i + 1; j < sorted.length && sorted[j][0] - x < 1.5 * RADIUS; j++)
      if (Math.hypot(sorted[j][0] - x, sorted[j][1] - z) < 1.5 * RADIUS) count++;
  });
  return count;
}

function run({ step, places }, { ways, staying }) {
  const second = () => {
    for (let frame = 0; frame < FPS; frame++) step();
  };
  for (let done = 0; done < WARM_UP; done++) second();
  const before = places();
  const ms = leastCpuMs(second, TIMED) / FPS;
  const after = places();
  return {
    ms,
    metresASecond: mean(staying.map((walker) => (ways[walker] * (after[walker][0] - before[walker][0])) / TIMED)),
    collisions: collisionsOf(staying.map((walker) => after[walker])),
  };
}

export async function measure() {
  const walkers = await ourCrowd();
  const peers = await detourCrowd(walkers.places(), walkers.ways);
  const [ours, detour] = [walkers, peers].map((crowd) => run(crowd, walkers));
  return [
    figure({
      ...{ name: "avoidance", ours: ours.ms, beside: detour.ms, unit: "ms a step", peer: "DetourCrowd", target: 3 },
      holds: ours.metresASecond > 0 && ours.collisions <= Math.max(detour.collisions, WALKERS / 100),
      details: {
        eastward: walkers.ways.filter((way) => way > 0).length,
        staying: walkers.staying.length,
        ours,
        detour,
      },
    }),
  ];
}
