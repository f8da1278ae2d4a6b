import { Ray, Vector3 } from "three";
import { describe, expect, it } from "vitest";
import {
  buildHuman,
  PROP_BUILDERS,
  restSize,
  samplePose,
  skinningMatrices,
  skinPositions,
  triangleCount,
} from "../index.ts";

const props = Object.fromEntries([...PROP_BUILDERS].map(([name, build]) => [name, build()]));
const pointsOf = (positions) =>
  Array.from({ length: positions.length / 3 }, (_, i) => new Vector3().fromArray(positions, 3 * i));
const cornersOf = ({ positions, indices }) => {
  const points = pointsOf(positions);
  return Array.from({ length: indices.length / 3 }, (_, i) =>
    [0, 1, 2].map((corner) => points[indices[3 * i + corner]]),
  );
};

it.for(Object.entries(props))(
  "%s has paint and its shape at every level, down to two dozen triangles",
  ([name, model]) => {
    const counts = model.lods.map(triangleCount);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => b - a));
    expect(counts.at(-1)).toBeLessThanOrEqual(24);
    expect(model.palette.length).toBeGreaterThan(3);
    const finest = restSize(model);
    for (const meshes of model.lods) {
      expect(meshes.filter(({ material }) => model.materials[material].tinted)).toHaveLength(1);
      expect(Math.abs(Math.max(...restSize({ ...model, lods: [meshes] })) / Math.max(...finest) - 1)).toBeLessThan(0.2);
      // Faces that look outwards enclose a volume above 0.
      const volume = meshes.flatMap(cornersOf).reduce((sum, [a, b, c]) => sum + a.dot(b.clone().cross(c)), 0);
      expect(volume).toBeGreaterThan(0);
    }
    const lowest = Math.min(...model.lods[0].flatMap(({ positions }) => pointsOf(positions).map(({ y }) => y)));
    if (name === "cup" || name === "umbrella") expect(lowest).toBeLessThan(-0.05);
    else expect(lowest).toBeCloseTo(0, 5);
  },
);

it.for(["car", "bus", "truck", "trailer"])("%s rolls without slip, on wheels that its body does not carry", (name) => {
  const { skeleton, clips, lods } = props[name];
  const [drive] = clips;
  const pointsAt = (time) => {
    const pose = skeleton.restPose.slice();
    samplePose(drive, time, pose);
    const points = lods[0].flatMap((mesh) => pointsOf(skinPositions(mesh, skinningMatrices(skeleton, pose))));
    return points.map((point) => point.setZ(point.z + drive.gait.speed * time));
  };
  // Each time has a corner of the tyres on the road, and lies between two keys.
  for (const turns of [1 / 16, 6 / 16, 7 + 13 / 16]) {
    const [before, after] = [-1e-4, 1e-4].map((step) => pointsAt(turns * drive.gait.period + step));
    const slips = before.flatMap((point, i) => (point.y < 1e-4 ? point.distanceTo(after[i]) / 2e-4 : []));
    expect(slips.length).toBeGreaterThan(7);
    expect(Math.max(...slips)).toBeLessThan(0.005 * drive.gait.speed);
  }
  const above = (prefix) =>
    skeleton.joints.flatMap((joint, i) => (joint.startsWith(prefix) ? skeleton.joints[skeleton.parents[i]] : []));
  expect(above("wheel")).toEqual(["root", "root", "root", "root"]);
  expect(above("seat").filter((parent) => parent !== "body")).toEqual([]);
});

describe("a person who sits at a seat's joint", () => {
  const human = buildHuman();
  const pose = human.skeleton.restPose.slice();
  samplePose(
    human.clips.find(({ name }) => name === "sit"),
    0,
    pose,
  );
  const sitter = human.lods[2].flatMap((mesh) => pointsOf(skinPositions(mesh, skinningMatrices(human.skeleton, pose))));

  it.for([
    ["car", [1, 2, 3, 4]],
    ["bus", [1, 2, 15]],
  ])("is inside the %s, on a cushion, and seen through glass", ([name, seats]) => {
    const { skeleton, lods, materials } = props[name];
    const made = (test) => lods[0].filter(({ material }) => test(materials[material])).flatMap(cornersOf);
    const [shell, cushions] = [made(({ name }) => name !== "seat"), made(({ name }) => name === "seat")];
    const opaque = made(({ alphaMode }) => alphaMode === "opaque");
    const hit = new Vector3();
    const nearest = (triangles, from, direction) => {
      const ray = new Ray(from, direction.clone().normalize());
      return triangles.reduce(
        (least, [a, b, c]) =>
          ray.intersectTriangle(a, b, c, false, hit) ? Math.min(least, hit.distanceTo(from)) : least,
        Infinity,
      );
    };
    for (const seat of seats) {
      const feet = new Vector3()
        .fromArray(skeleton.inverseBinds, 12 * skeleton.joints.indexOf(`seat${seat}`) + 9)
        .negate();
      const [hips, eyes] = [new Vector3(0, 0.53, -0.35).add(feet), new Vector3(0, 1.25, -0.27).add(feet)];
      // Nothing lies between the hips and any point of the body, even of one who is a twentieth larger.
      const ways = sitter.map((point) => point.clone().multiplyScalar(1.05).add(feet).sub(hips));
      expect(ways.filter((way) => nearest(shell, hips, way) < way.length() - 0.002)).toEqual([]);
      expect(nearest(cushions, hips, new Vector3(0, -1, 0))).toBeCloseTo(0.1, 1);
      const out = new Vector3(Math.sign(feet.x), 0, 0);
      expect([nearest(shell, eyes, out) < 0.6, nearest(opaque, eyes, out)]).toEqual([true, Infinity]);
    }
  });
});
