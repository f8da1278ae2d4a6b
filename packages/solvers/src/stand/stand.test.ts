import { boxModel } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { SetPiece } from "@crowdfarm/crowd";
import { expect, it } from "vitest";
import { member, simulate } from "../testing/simulate.ts";

const area = { center: [10, 2, -5], size: [20, 10] };

function closestPair(positions) {
  const gaps = positions.map((a, i) =>
    Math.min(...positions.slice(0, i).map((b) => Math.hypot(a[0] - b[0], a[2] - b[2]))),
  );
  return Math.min(...gaps);
}

it("scatters over the whole area, as far apart as asked", async () => {
  const positions = (await simulate("stand", { count: 150, area, spacing: 0.8 })).positions();
  const span = (axis) =>
    [Math.min, Math.max].map((pick) => Math.round(pick(...positions.map((position) => position[axis]))));
  expect([0, 1, 2].map(span)).toEqual([
    [0, 20],
    [2, 2],
    [-10, -0],
  ]);
  expect(closestPair(positions)).toBeGreaterThanOrEqual(0.8);
});

it("leaves everyone as they were when the count goes up, even where the area fills", async () => {
  const [few, many] = await Promise.all([300, 600].map((count) => simulate("stand", { count, area })));
  expect(many.positions().slice(0, 300)).toEqual(few.positions());
  expect(many.crowd.frame(1).times.slice(0, 300)).toEqual(few.crowd.frame(1).times);
  expect(many.agents.tint.slice(0, 900)).toEqual(few.agents.tint);
  expect(closestPair(many.positions())).toBeGreaterThan(0.35);
});

it("lines a curve on both sides, at the curve's height", async () => {
  const points = [
    [0, 0, 0],
    [10, 5, 0],
    [10, 5, 10],
  ];
  const scattered = async (closed) =>
    (
      await simulate(
        "stand",
        { count: 80, spacing: 0, area: { along: "route", width: 2 } },
        { curves: () => [{ points, closed }] },
      )
    ).positions();
  const beside = (along, across) => Math.hypot(Math.max(0, -along, along - 10), across) <= 1;
  const isOnLegs = ([x, , z]) => beside(x, z) || beside(z, x - 10);
  const open = await scattered(false);
  expect(open.every(isOnLegs)).toBe(true);
  const onSlope = open.filter(([x]) => x > 0 && x < 8);
  for (const [x, y] of onSlope) expect(y).toBeCloseTo(x / 2, 4);
  expect(new Set(onSlope.map(([, , z]) => Math.sign(z))).size).toBe(2);
  const onReturn = (await scattered(true)).filter((position) => !isOnLegs(position));
  expect([onReturn.length > 10, onReturn.every(([x, , z]) => Math.abs(x - z) <= Math.SQRT2)]).toEqual([true, true]);
});

it("gives another crowd for another seed or layer", async () => {
  const randoms = [makeRandom(1, "a"), makeRandom(2, "a"), makeRandom(1, "b")];
  const crowds = await Promise.all(randoms.map((random) => simulate("stand", { count: 1, area }, { random })));
  expect(new Set(crowds.map(({ positions }) => positions().join())).size).toBe(3);
});

it("says how many fit in an area that is too small, and when there is nowhere to stand", async () => {
  await expect(simulate("stand", { count: 500, area, spacing: 1 })).rejects.toThrow(
    /only 1\d\d of 500 agents fit in the area 1 m apart/,
  );
  await expect(simulate("stand", { count: 1, area: { radius: 1, exclude: [{ size: [3, 3] }] } })).rejects.toThrow(
    "nowhere to stand",
  );
});

it("keeps inside a concave polygon and out of what is excluded", async () => {
  const polygon = [
    [0, 0],
    [20, 0],
    [20, 5],
    [5, 5],
    [5, 20],
    [0, 20],
  ];
  const { positions } = await simulate("stand", {
    count: 200,
    area: { polygon, exclude: [{ center: [0, 0], radius: 4 }] },
  });
  for (const [x, , z] of positions()) expect([Math.min(x, z) <= 5, Math.hypot(x, z) > 4]).toEqual([true, true]);
});

it("stands on the top of a sloping ground", async () => {
  const keys = [{ frame: 0, position: [0, 3, 0], rotation: [0, 0, 30], scale: [1, 1, 1] }];
  const setPiece = () => new SetPiece(boxModel([20, 2, 20]), { keys });
  const { positions } = await simulate("stand", { count: 100, area: { ground: "slope" } }, { setPiece });
  for (const [x, y] of positions()) expect(y).toBeCloseTo(3 + x * Math.tan(Math.PI / 6) + 1 / Math.cos(Math.PI / 6), 4);
});

it("faces an angle, or a target", async () => {
  const turned = await simulate("stand", { count: 200, area, facing: 90, facingJitter: 10 });
  expect([Math.min(...turned.headings()), Math.max(...turned.headings())].map(Math.round)).toEqual([80, 100]);
  const aimed = await simulate("stand", { count: 20, area, facing: { target: [4, 0, 30] }, facingJitter: 0 });
  const wanted = aimed.positions().map(([x, , z]) => expect.closeTo((Math.atan2(4 - x, 30 - z) * 180) / Math.PI, 3));
  expect(aimed.headings()).toEqual(wanted);
});

it("draws characters by weight, and speeds and scales from their ranges", async () => {
  const cast = [member("a", ["idle"], 3), member("never", ["idle"], 0), member("b", ["cheer"], 1)];
  const fields = { count: 4000, area, spacing: 0, speed: [1, 2], scale: [2, 3] };
  const { agents, crowd } = await simulate("stand", fields, { cast, last: 25 });
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  expect([0, 1, 2].map((character) => mean(agents.character.map((drawn) => drawn === character)))).toEqual(
    [0.75, 0, 0.25].map((share) => expect.closeTo(share, 1.5)),
  );
  const played = crowd.frame(25).times.map((time, agent) => time - crowd.frame(24).times[agent]);
  expect(24 * mean(played.filter((seconds) => seconds > 0))).toBeCloseTo(1.5, 1.5);
  expect(mean(agents.scale)).toBeCloseTo(2.5, 1.5);
});

it("poses a frame the same wherever the simulation starts", async () => {
  const [early, late] = await Promise.all(
    [1, 5].map((first) => simulate("stand", { count: 9, area }, { first, last: 6 })),
  );
  expect(late.crowd.frame(6).times).toEqual(early.crowd.frame(6).times);
});
