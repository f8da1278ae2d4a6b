// Casts, lanes and buildings for the solvers that move bodies, and judges of them that use three.js's geometry.
import { boxModel, PROP_BUILDERS, withGaits } from "@crowdfarm/character";
import { SetPiece } from "@crowdfarm/crowd";
import { makeTransform, quatFromEuler } from "@crowdfarm/geometry";
import { Box3, Matrix4, Quaternion, Vector3 } from "three";
import { ConvexHull } from "three/examples/jsm/math/ConvexHull.js";
import { OBB } from "three/examples/jsm/math/OBB.js";

export function memberOf(name, model, weight = 1) {
  const clips = model.clips.map((clip, index) => ({ index, clip, gait: clip.gait, weight: 1 }));
  return { name, model, weight, clips, named: new Map(clips.map((cast) => [cast.clip.name, cast])) };
}

export const builtin = (name, weight = 1) => memberOf(name, withGaits(PROP_BUILDERS.get(name)()), weight);

/** A box that stands on its origin, with its middle `ahead` of it. */
export function boxMember(name, size, ahead = 0, weight = 1) {
  const model = boxModel(size);
  const [mesh] = model.lods[0];
  mesh.positions = mesh.positions.map((value, i) => value + [0, size[1] / 2, ahead][i % 3]);
  return memberOf(name, model, weight);
}

export const piece = (model, position = [0, 0, 0], rotation = [0, 0, 0]) =>
  new SetPiece(model, { keys: [{ frame: 0, position, rotation, scale: [1, 1, 1] }] });

export const block = (size, [x, y, z] = [0, 0, 0]) => piece(boxModel(size), [x, y + size[1] / 2, z]);

/** Each place is `[x, z, degrees, scale]`. */
export const building = (pieces, places) => ({
  pieces,
  placements: places.map(([x, z, turn = 0, scale = 1], id) => ({
    id,
    transform: makeTransform([x, 0, z], quatFromEuler([0, turn, 0]), [scale, scale, scale]),
  })),
});

export const ring = (radius, corners = 256) => ({
  closed: true,
  points: Array.from({ length: corners }, (_, i) => (2 * Math.PI * i) / corners).map((angle) => [
    radius * Math.sin(angle),
    0,
    radius * Math.cos(angle),
  ]),
});

/** Points are `[x, z]` or `[x, y, z]`. */
export const line = (points, closed = false) => ({
  closed,
  points: points.map((point) => (point.length === 2 ? [point[0], 0, point[1]] : point)),
});

export const living = ({ agents }, frame) =>
  [...agents.ids.keys()].filter((agent) => agents.born[agent] <= frame && frame <= agents.dies[agent]);

export function matrixAt({ crowd }, agent, frame, offset = 0) {
  const [x, y, z, ...rest] = crowd.transform(agent, frame, offset);
  return new Matrix4().compose(
    new Vector3(x, y, z),
    new Quaternion(...rest.slice(0, 4)),
    new Vector3(...rest.slice(4)),
  );
}

export function speedAt(run, agent, frame) {
  const [from, to] = [frame - 1, frame].map((at) => new Vector3().fromArray(run.crowd.frame(at).positions, 3 * agent));
  return from.distanceTo(to) * run.fps;
}

const boxes = new WeakMap();

function restBox(model) {
  if (!boxes.has(model)) {
    boxes.set(model, new Box3().setFromArray(model.lods[0].flatMap(({ positions }) => [...positions])));
  }
  return boxes.get(model);
}

/** The pairs of agents whose oriented boxes meet. `tow` lengthens each box at its back. */
export function overlaps(run, frame, offset = 0, tow = 0) {
  const all = living(run, frame).map((agent) => {
    const bounds = restBox(run.crowd.modelOf(agent)).clone();
    bounds.min.z -= tow;
    const matrix = matrixAt(run, agent, frame, offset);
    const box = new OBB().fromBox3(bounds).applyMatrix4(matrix);
    // three.js moves a box's centre, but does not turn it.
    bounds.getCenter(box.center).applyMatrix4(matrix);
    return { agent, box, radius: box.halfSize.length() };
  });
  all.sort((a, b) => a.box.center.x - a.radius - (b.box.center.x - b.radius));
  const pairs = [];
  all.forEach((a, i) => {
    for (let j = i + 1; j < all.length && all[j].box.center.x - all[j].radius <= a.box.center.x + a.radius; j++) {
      const b = all[j];
      if (a.box.center.distanceTo(b.box.center) > a.radius + b.radius) continue;
      if (a.box.intersectsOBB(b.box)) pairs.push({ frame, ids: [a, b].map(({ agent }) => run.agents.ids[agent]) });
    }
  });
  return pairs;
}

/** One for each placement, from its own vertices in the world. */
export function hullsOf(buildings) {
  return buildings.flatMap(({ pieces, placements }) =>
    placements.map(({ transform }) => {
      const [position, scale] = [0, 7].map((at) => new Vector3().fromArray(transform, at));
      const matrix = new Matrix4().compose(position, new Quaternion().fromArray(transform, 3), scale);
      const points = pieces
        .flatMap((piece) => piece.meshes(0, 0))
        .flatMap(({ positions }) =>
          Array.from({ length: positions.length / 3 }, (_, i) =>
            new Vector3().fromArray(positions, 3 * i).applyMatrix4(matrix),
          ),
        );
      return { hull: new ConvexHull().setFromPoints(points), bounds: new Box3().setFromPoints(points) };
    }),
  );
}

/** The agents that have a vertex in a hull, or under `ground`. */
export function trespassers(run, hulls, frame, offset = 0, ground = (_x, _z) => Number.NEGATIVE_INFINITY) {
  const point = new Vector3();
  return living(run, frame).filter((agent) => {
    const [model, matrix] = [run.crowd.modelOf(agent), matrixAt(run, agent, frame, offset)];
    const bounds = restBox(model).clone().applyMatrix4(matrix);
    const near = hulls.filter((hull) => hull.bounds.intersectsBox(bounds));
    return model.lods[0].some(({ positions }) => {
      for (let at = 0; at < positions.length; at += 3) {
        point.fromArray(positions, at).applyMatrix4(matrix);
        if (!(point.y >= ground(point.x, point.z)) || near.some(({ hull }) => hull.containsPoint(point))) return true;
      }
      return false;
    });
  });
}

export const framesOf = (last, every = 1) => Array.from({ length: Math.floor(last / every) }, (_, i) => 1 + i * every);
