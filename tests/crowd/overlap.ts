// Judges Moshpit from the poses that later stages are given, with plain geometry and no physics engine.
import { skinningMatrices, skinPositions } from "@crowdfarm/character";
import { anyCapsules } from "@crowdfarm/motion";
import { readData } from "@crowdfarm/stages/data";
import { openLayer } from "@crowdfarm/stages/load";
import { Line3, Matrix4, Vector3 } from "three";

/** A layer before and after Moshpit, and each agent's tile. `outputs` are the jobs' by name. */
export async function openCollided({ jobs, outputs }, read, layer, frames) {
  const lod = jobs.find(({ stage, inputs }) => stage === "lod" && inputs["layer0/crowd"] === `collide/merge/${layer}`);
  const inputs = Object.fromEntries(Object.entries(lod.inputs).map(([role, job]) => [role, outputs.get(job)]));
  const source = jobs.find(({ name }) => name === `collide/merge/${layer}`).inputs["layer0/crowd"];
  const crowdOf = async (crowd) => {
    const context = { read, inputs: { ...inputs, "layer0/crowd": crowd } };
    return (await openLayer(context, lod.params)).load(frames, lod.params.timeOffset);
  };
  const { tiles } = await readData(
    { read, inputs: { tiles: outputs.get(`collide/tiles/${layer}`) } },
    "tiles",
    "tiling",
  );
  return {
    before: await crowdOf(outputs.get(source)),
    after: await crowdOf(inputs["layer0/crowd"]),
    tiles,
    tileOf: new Map(tiles.flatMap(({ rows }, tile) => [...rows].map((row) => [row, tile]))),
  };
}

function skinningOf(crowd, agent, frame) {
  const { skeleton } = crowd.modelOf(agent);
  const [pose, toWorld] = [skeleton.restPose.slice(), []];
  crowd.pose(agent, frame, 0, pose);
  crowd.matrix(agent, frame, 0, toWorld, 0);
  return skinningMatrices(skeleton, pose, toWorld);
}

export function verticesOf(crowd, agent, frame) {
  const skinning = skinningOf(crowd, agent, frame);
  return crowd.modelOf(agent).lods[0].flatMap((mesh) => [...skinPositions(mesh, skinning)]);
}

/** How far any vertex of an agent is from its animation. */
export function strayOf({ before, after }, agent, frame) {
  const [a, b] = [before, after].map((crowd) => verticesOf(crowd, agent, frame));
  let most = 0;
  for (let i = 0; i < a.length; i += 3)
    most = Math.max(most, Math.hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]));
  return most;
}

const fitted = new WeakMap();

export function capsulesAt(crowd, agent, frame) {
  const model = crowd.modelOf(agent);
  if (!fitted.has(model)) fitted.set(model, anyCapsules(model));
  const skinning = skinningOf(crowd, agent, frame);
  return fitted.get(model).map(({ joint, from, to, radius }) => {
    const [x, y, z, w] = [0, 3, 6, 9].map((at) => [...skinning.subarray(12 * joint + at, 12 * joint + at + 3)]);
    const matrix = new Matrix4().fromArray([...x, 0, ...y, 0, ...z, 0, ...w, 1]);
    const line = new Line3(new Vector3(...from), new Vector3(...to)).applyMatrix4(matrix);
    const own = radius * matrix.getMaxScaleOnAxis();
    return { agent, joint, line, radius: own, middle: line.getCenter(new Vector3()), reach: own + line.distance() / 2 };
  });
}

/** The metres by which capsules of different agents go into one another, added up by the kind of pair. */
export function overlapOf(crowd, frame, tileOf) {
  const { positions } = crowd.frame(frame);
  const cellOf = (place, size) => place.map((metres) => Math.floor(metres / size));
  const around = ([x, y, z]) =>
    Array.from({ length: 27 }, (_, i) =>
      [x + (i % 3) - 1, y + (Math.floor(i / 3) % 3) - 1, z + Math.floor(i / 9) - 1].join(),
    );
  const rootCell = (agent) => cellOf([...positions.subarray(3 * agent, 3 * agent + 3)], 4);
  const close = new Set(
    [...new Map([...tileOf.keys()].map((agent) => [rootCell(agent).join(), rootCell(agent)])).values()].flatMap(around),
  );
  const capsules = [...crowd.agents.ids.keys()]
    .filter((agent) => crowd.isAlive(agent, frame) && close.has(rootCell(agent).join()))
    .flatMap((agent) => capsulesAt(crowd, agent, frame));
  const size = 2 * capsules.reduce((most, { reach }) => Math.max(most, reach), 0);
  const cells = new Map();
  for (const capsule of capsules) {
    const key = cellOf(capsule.middle.toArray(), size).join();
    if (!cells.has(key)) cells.set(key, []);
    cells.get(key).push(capsule);
  }
  const sums = { within: 0, border: 0, unselected: 0 };
  for (const a of capsules.filter(({ agent }) => tileOf.has(agent))) {
    for (const key of around(cellOf(a.middle.toArray(), size))) {
      for (const b of cells.get(key) ?? []) {
        if ((tileOf.has(b.agent) && b.agent <= a.agent) || a.middle.distanceTo(b.middle) > a.reach + b.reach) continue;
        const depth = a.radius + b.radius - Math.sqrt(a.line.distanceSqToLine3(b.line, new Vector3(), new Vector3()));
        const kind = !tileOf.has(b.agent)
          ? "unselected"
          : tileOf.get(a.agent) === tileOf.get(b.agent)
            ? "within"
            : "border";
        sums[kind] += Math.max(0, depth);
      }
    }
  }
  return sums;
}

/** For each kind of pair: the metres of overlap a frame before Moshpit, and the share that it removed. */
export function overlapRemoved({ before, after, tileOf }, frames) {
  const [was, is] = [before, after].map((crowd) => frames.map((frame) => overlapOf(crowd, frame, tileOf)));
  const total = (sums, kind) => sums.reduce((sum, own) => sum + own[kind], 0);
  return Object.fromEntries(
    Object.keys(was[0]).map((kind) => [
      kind,
      { before: total(was, kind) / frames.length, removed: 1 - total(is, kind) / total(was, kind) },
    ]),
  );
}
