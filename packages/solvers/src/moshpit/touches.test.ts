import { makeRandom } from "@crowdfarm/common";
import { quatFromEuler } from "@crowdfarm/geometry";
import { Line3, Quaternion, Vector3 } from "three";
import { expect, it } from "vitest";
import { Capsules } from "./capsules.ts";
import { Touches } from "./touches.ts";

const MARGIN = 0.05;
const SCALE = 1.5;

/** Eleven parts of a capsule each. The first is a ball, and the next two lie along Y. */
function bodyOf(name) {
  const random = makeRandom(0, name)("body");
  const point = (part, first) => [0, 1, 2].map((axis) => random(part, first + axis) - 0.5);
  const parts = Array.from({ length: 11 }, (_, part) => {
    const from = point(part, 0);
    const to = part < 3 ? [from[0], from[1] + part / 2, from[2]] : point(part, 3);
    const [position, rotation] = [point(part, 6), quatFromEuler(point(part, 9).map((it) => (part < 3 ? 0 : 360 * it)))];
    const ends = [from, to].map((end) =>
      new Vector3(...end)
        .multiplyScalar(SCALE)
        .applyQuaternion(new Quaternion(...rotation))
        .add(new Vector3(...position)),
    );
    return { capsules: [{ from, to, radius: 0.1 }], place: [...position, ...rotation], line: new Line3(...ends) };
  });
  const capsules = new Capsules(parts, SCALE);
  capsules.moveTo(Float64Array.from(parts.flatMap(({ place }) => place)));
  return { parts, capsules };
}

it("finds the capsules that three.js has within a margin of one another, and no others", () => {
  const [found, wanted] = [[], []];
  const touches = new Touches();
  for (let pair = 0; pair < 40; pair++) {
    const [a, b] = [`a${pair}`, `b${pair}`].map(bodyOf);
    if (pair % 7 === 0) touches.clear();
    const [first, second] = [a, b].map(({ capsules }) => ({
      capsules,
      place: touches.add(capsules, Float64Array.of(3, 2, 1)),
    }));
    touches.between(first, second, MARGIN, (i, j) => found.push([pair, i, j]));
    for (const [i, ours] of a.parts.entries()) {
      for (const [j, theirs] of b.parts.entries()) {
        const [from, to] = [new Vector3(), new Vector3()];
        ours.line.distanceSqToLine3(theirs.line, from, to);
        if (from.distanceTo(to) < 2 * 0.1 * SCALE + MARGIN) wanted.push([pair, i, j]);
      }
    }
  }
  expect(wanted.length).toBeGreaterThan(300);
  expect(found).toEqual(wanted);
});
