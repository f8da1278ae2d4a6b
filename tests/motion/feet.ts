// Walkers on set courses, and a judge of their feet that sees only skinned vertices in the world.
import { heaviestJoint, jointMatrices, pickVertices, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Crowd } from "@crowdfarm/crowd";
import { readTable } from "@crowdfarm/importers";
import { humanoidOf } from "@crowdfarm/motion/humanoid";
import { solvers, withPlantedFeet } from "@crowdfarm/solvers";
import { Vector3 } from "three";

export const FPS = 24;
const SECONDS = 8;
const ease = (from, to, t) => Math.min(1, Math.max(0, (t - from) / (to - from)));
const flat = () => 0;
const stairs = (z) => 0.17 * Math.min(12, Math.max(0, Math.floor((z - 1) / 0.29)));

/** `pace` is a share of the walk's speed, with 2 for the run's, and `turn` is degrees a second. */
export const COURSES = {
  straight: { pace: () => 1 },
  "starts and stops": {
    pace: (t) => ease(0.5, 1, t) - ease(2.6, 3.1, t) + 0.7 * (ease(4.3, 4.6, t) - ease(6.5, 6.7, t)),
  },
  shuffle: { pace: (t) => 0.25 + 0.2 * Math.sin(2 * t), turn: (t) => 30 * Math.sin(1.3 * t) },
  "walk to run": { pace: (t) => 1 + ease(0.5, 3.5, t) - ease(5, 7.5, t) },
  weave: { pace: (t) => 0.9 + 0.2 * Math.sin(3 * t), turn: (t) => 110 * Math.sin(2 * t) },
  "turns on the spot": { pace: () => 0, turn: (t) => (t > 0.5 && t < 2.5 ? 90 : t > 4 && t < 4.5 ? -360 : 0) },
  slope: { pace: () => 0.9, turn: () => 45, ground: (_, z) => 0.25 * z },
  upstairs: { pace: () => 0.5, ground: (_, z) => stairs(z) },
  downstairs: { pace: () => 0.5, ground: (_, z) => -stairs(z) },
};

/** `clips` name an idle, a walk and a run. Agents differ in the phase of their stride. */
export function memberOf(model, clips) {
  const own = clips.map((name) => model.clips.findIndex((clip) => clip.name === name));
  const cast = own.map((index) => ({ index, clip: model.clips[index], gait: model.clips[index].gait, weight: 1 }));
  return { name: "walker", model, weight: 1, clips: cast, named: new Map() };
}

export async function follow(member, { pace, turn = flat, ground = flat }, count) {
  const [walk, run] = member.clips.slice(1).map(({ gait }) => gait?.speed ?? 1);
  const rows = ["id,frame,x,y,z,heading"];
  let [x, z, heading] = [0, 0, 0];
  for (let frame = -4; frame <= SECONDS * FPS + 5; frame++) {
    const share = pace(frame / FPS);
    const speed = share <= 1 ? share * walk : walk + (share - 1) * (run - walk);
    heading += turn(frame / FPS) / FPS;
    x += (speed * Math.sin((heading * Math.PI) / 180)) / FPS;
    z += (speed * Math.cos((heading * Math.PI) / 180)) / FPS;
    for (let id = 0; id < count; id++) rows.push([id, frame, x, ground(x, z), z, heading].join());
  }
  const input = {
    ...{ params: { scale: [0.95, 1.05] }, cast: [member], first: 1, last: SECONDS * FPS, fps: FPS, warn() {} },
    random: makeRandom(0, "feet"),
    table: async () => readTable({ main: "t.csv", files: new Map([["t.csv", Buffer.from(rows.join("\n"))]]) }),
  };
  const { agents, frameAt } = await solvers.particles(input);
  const frames = Array.from({ length: input.last + 2 }, (_, frame) => structuredClone(frameAt(frame)));
  const free = { agents, frameAt: (frame) => frames[frame] };
  return {
    free,
    locked: (groundAt = (x, _, z) => ground(x, z)) => withPlantedFeet({ ...free, groundAt }, input),
    last: input.last,
  };
}

export function crowdOf({ agents, frameAt }, model, last) {
  return new Crowd(
    agents,
    [model],
    new Map(Array.from({ length: last + 2 }, (_, frame) => [frame, frameAt(frame)])),
    0,
  );
}

/** Metres above the ground within which a vertex touches it. */
const TOUCH = 0.005;

/**
 * Gives the worst of each, in metres. `slide` is how far a foot goes in one touch: from frame to frame, it goes as far as
 * the stillest of the vertices that touch on both. `sunk` is how deep a vertex is while its foot touches, and `flight` is
 * the most frames on end with no foot down. `knee` is the largest change in a knee's speed, in degrees a frame.
 */
export function judgeFeet(crowd, last, ground = flat) {
  const { skeleton, lods } = crowd.models[0];
  const humanoid = humanoidOf(skeleton);
  const legs = [humanoid.left, humanoid.right];
  const feet = legs.map(({ foot, toes }) => lods[0].map((mesh) => verticesOn(mesh, [foot, toes])));
  const worst = { slide: 0, sunk: 0, flight: 0, knee: 0 };
  const [pose, toWorld, joints] = [skeleton.restPose.slice(), [], []];
  for (let agent = 0; agent < crowd.count; agent++) {
    const pasts = legs.map(() => ({ points: [], start: new Vector3(), knees: [] }));
    for (let frame = 1, flight = 0; frame <= last; frame++) {
      crowd.pose(agent, frame, 0, pose);
      crowd.matrix(agent, frame, 0, toWorld, 0);
      jointMatrices(skeleton, pose, joints);
      const skinning = skinningMatrices(skeleton, pose, toWorld);
      flight++;
      legs.forEach(({ upperLeg, lowerLeg, foot }, side) => {
        const past = pasts[side];
        const flesh = feet[side].flatMap((mesh) => [...skinPositions(mesh, skinning)]);
        const points = Array.from({ length: flesh.length / 3 }, (_, i) => {
          const height = flesh[3 * i + 1] - ground(flesh[3 * i], flesh[3 * i + 2]);
          const depth = depthIn(ground, flesh.slice(3 * i, 3 * i + 3));
          worst.sunk = Math.max(worst.sunk, depth);
          return height < TOUCH ? new Vector3(flesh[3 * i], 0, flesh[3 * i + 2]) : undefined;
        });
        if (points.some(Boolean)) flight = 0;
        const moves = points.flatMap((point, i) => (point && past.points[i] ? point.clone().sub(past.points[i]) : []));
        if (moves.length === 0) past.start.set(0, 0, 0);
        else past.start.add(moves.reduce((a, b) => (a.lengthSq() < b.lengthSq() ? a : b)));
        worst.slide = Math.max(worst.slide, past.start.length());
        past.points = points;

        const [hip, knee, ankle] = [upperLeg, lowerLeg, foot].map((joint) =>
          new Vector3().fromArray(joints, 12 * joint + 9),
        );
        past.knees.unshift((hip.sub(knee).angleTo(ankle.sub(knee)) * 180) / Math.PI);
        const [now, before, earlier] = past.knees;
        if (frame > 2) worst.knee = Math.max(worst.knee, Math.abs(now - 2 * before + earlier));
      });
      worst.flight = Math.max(worst.flight, flight);
    }
  }
  return worst;
}

/** The way out of the ground: up, or through a riser. */
function depthIn(ground, [x, y, z]) {
  const up = ground(x, z) - y;
  for (let way = 0.002; way < up; way += 0.002) if (Math.min(ground(x, z - way), ground(x, z + way)) < y) return way;
  return up;
}

function verticesOn(mesh, joints) {
  const all = Array.from({ length: mesh.positions.length / 3 }, (_, vertex) => vertex);
  return pickVertices(
    mesh,
    all.filter((vertex) => joints.includes(heaviestJoint(mesh, vertex))),
    new Uint32Array(),
  );
}
