// Sets for floods, and judges of a flood's agents that use three.js's geometry.
import { boxModel, buildCrawler, rigidWeights } from "@crowdfarm/character";
import { remembering } from "@crowdfarm/common";
import { Box3, MathUtils, Quaternion, Ray, Vector3 } from "three";
import { block, living, memberOf, piece } from "../../testing/bodies.ts";

export const crawlerOf = remembering((clips) => {
  const member = memberOf("crawler", buildCrawler());
  return {
    ...member,
    clips: member.clips.filter(({ clip }) => new RegExp(clips ?? "idle|walk|run|turn").test(clip.name)),
  };
});

/** One-sided quads of no thickness. Each is four corners. */
export function sheets(...quads) {
  const model = boxModel([1, 1, 1]);
  Object.assign(model.lods[0][0], {
    positions: Float32Array.from(quads.flat(2)),
    indices: Uint32Array.from(quads.flatMap((_, quad) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * quad + corner))),
    ...rigidWeights(4 * quads.length),
  });
  return piece(model);
}

/** A sheet along a line of `[x, z]` corners. */
export const fence = (corners, height, foot = 0) =>
  sheets(
    ...corners.slice(1).map(([x, z], i) => [
      [corners[i][0], foot, corners[i][1]],
      [x, foot, z],
      [x, height, z],
      [corners[i][0], height, corners[i][1]],
    ]),
  );

export const pen = (width, length, height) =>
  fence(
    [-1, 1, 1, -1, -1].map((x, i) => [(x * width) / 2, ([-1, -1, 1, 1, -1][i] * length) / 2]),
    height,
  );

/** Quads of one `step` over a square, at the heights of a function. It faces up. */
export function terrain(half, step, heightAt) {
  const lines = Array.from({ length: (2 * half) / step }, (_, i) => i * step - half);
  const corner = (x, z) => [x, heightAt(x, z), z];
  return sheets(
    ...lines.flatMap((x) =>
      lines.map((z) => [corner(x, z), corner(x, z + step), corner(x + step, z + step), corner(x + step, z)]),
    ),
  );
}

/** 16 m wide, along Z, with cars, a kiosk and a slanted hoarding. */
export const street = () => [
  block([60, 0.2, 160], [0, -0.2, 0]),
  ...[-14, 14].flatMap((x) => [-50, -25, 0, 25, 50].map((z) => block([12, 18, 25], [x, 0, z]))),
  ...[-6, 6].flatMap((x) => [-12, -2, 9, 18].map((z) => block([1.8, 1.5, 4.4], [x, 0, z + x / 3]))),
  block([3, 4, 3], [0, 0, 0]),
  fence(
    [
      [-8, 8],
      [-1, 12],
    ],
    3,
  ),
];

function trianglesOf(set) {
  return set
    .flatMap((own) => own.meshes(0, 0))
    .flatMap(({ mesh: { indices }, positions }) =>
      Array.from({ length: indices.length / 3 }, (_, triangle) => {
        const corners = [0, 1, 2].map((i) => new Vector3().fromArray(positions, 3 * indices[3 * triangle + i]));
        return { corners, box: new Box3().setFromPoints(corners) };
      }),
    );
}

const placeOf = ({ crowd }, agent, frame) => new Vector3().fromArray(crowd.frame(frame).positions, 3 * agent);

/** How many times an agent's straight way from one frame to the next goes through a triangle. */
export function crossings(run, set, last) {
  const triangles = trianglesOf(set);
  const hit = new Vector3();
  let count = 0;
  for (let frame = 1; frame <= last + 1; frame++) {
    for (const agent of living(run, Math.min(frame, last))) {
      const [from, to] = [frame - 1, frame].map((own) => placeOf(run, agent, own));
      const ray = new Ray(from, to.clone().sub(from).normalize());
      const reach = new Box3().setFromPoints([from, to]);
      for (const { corners, box } of triangles) {
        if (!box.intersectsBox(reach) || !ray.intersectTriangle(...corners, false, hit)) continue;
        if (hit.distanceTo(from) <= to.distanceTo(from)) count++;
      }
    }
  }
  return count;
}

/** The least distance between two agents on any frame, by a sweep along Z. */
export function leastGap(run, last) {
  let least = Number.POSITIVE_INFINITY;
  for (let frame = 1; frame <= last; frame++) {
    const places = living(run, frame).map((agent) => placeOf(run, agent, frame));
    places.sort((a, b) => a.z - b.z);
    for (const [i, place] of places.entries()) {
      for (let j = i + 1; j < places.length && places[j].z - place.z < least; j++)
        least = Math.min(least, place.distanceTo(places[j]));
    }
  }
  return least;
}

/** Each agent's change of velocity on each frame, in metres a second squared, ascending. */
export function accelerations(run, last) {
  const frames = Array.from({ length: last }, (_, i) => i + 1);
  const all = frames.flatMap((frame) =>
    living(run, frame - 1).map((agent) => {
      const [before, now, after] = [-1, 0, 1].map((step) => placeOf(run, agent, frame + step));
      return before.add(after).addScaledVector(now, -2).length() * run.fps ** 2;
    }),
  );
  return Float64Array.from(all).sort();
}

/** The share of agents' frames on which one's step changes by over 2 cm, and on the next changes back. */
export function zigzags(run, last) {
  const bendOf = (agent, frame) => {
    const [before, now, after] = [-1, 0, 1].map((step) => placeOf(run, agent, frame + step));
    return before.add(after).addScaledVector(now, -2);
  };
  const all = Array.from({ length: last - 1 }, (_, i) => i + 1).flatMap((frame) =>
    living(run, frame - 1).map((agent) => {
      const bend = bendOf(agent, frame);
      return bend.length() > 0.02 && bend.dot(bendOf(agent, frame + 1)) < 0;
    }),
  );
  return all.filter(Boolean).length / all.length;
}

/** How many degrees each agent is turned on each frame from where its last turn would have left it, ascending. */
export function twitches(run, last) {
  const all = Array.from({ length: last }, (_, i) => i + 1).flatMap((frame) =>
    living(run, frame - 1).map((agent) => {
      const [before, now, after] = [-1, 0, 1].map((step) =>
        new Quaternion().fromArray(run.crowd.frame(frame + step).orientations, 4 * agent).normalize(),
      );
      return MathUtils.radToDeg(now.clone().multiply(before.invert()).multiply(now).angleTo(after));
    }),
  );
  return Float64Array.from(all).sort();
}
