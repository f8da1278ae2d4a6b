import { Vector3 } from "three";
import { expect, it } from "vitest";
import { boxMember, builtin, framesOf, line, living, matrixAt, overlaps, ring, speedAt } from "../testing/bodies.ts";
import { simulate } from "../testing/simulate.ts";

const car = boxMember("car", [1.8, 1.4, 5], 0, 4);
/** Its origin is near its back axle. */
const bus = boxMember("bus", [2.5, 3, 12], 3);
const PUBLISHED = { headway: 1.6, acceleration: 0.73, braking: 1.67, gap: 2 };

const drive = (lanes, fields, more = {}) =>
  simulate("traffic", { lanes: "road", ...fields }, { cast: [car], curves: () => lanes, ...more });
const square = (half, x = 0, z = 0) =>
  line(
    [
      [x - half, z - half],
      [x + half, z - half],
      [x + half, z + half],
      [x - half, z + half],
    ],
    true,
  );
const straight = (...ends) => line([ends.slice(0, 2), ends.slice(2)]);
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

it.each([0, 7])("settles at the model's steady gap, with %d m in tow", async (tow) => {
  const desired = 120 / 3.6;
  const gapAt = (speed) => (2 + speed * 1.6) / Math.sqrt(1 - (speed / desired) ** 4);
  const radius = (8 * (gapAt(20) + 5 + tow)) / (2 * Math.PI);
  // The formula is for a straight road, so the ring's bend must not lower the desired speed.
  const fields = { ...PUBLISHED, count: 8, speed: desired, tow, cornering: 1000, preRoll: 600 };
  const run = await drive([ring(radius)], fields);
  const positions = run.positions();
  positions.forEach((position, agent) => {
    const gap = 2 * radius * Math.asin(distance(position, positions.at(agent - 1)) / 2 / radius) - 5 - tow;
    expect(gap / 36.443).toBeCloseTo(1, 2);
    expect(gap / gapAt(speedAt(run, agent, 1))).toBeCloseTo(1, 2);
  });
});

it.each([
  ["the published drivers", { ...PUBLISHED, speed: 120 / 3.6 }],
  ["the default drivers", {}],
])("forms stop-and-go waves on a dense ring, with %s", async (_, drivers) => {
  const run = await drive([ring(120)], { ...drivers, count: 58, preRoll: 900 }, { fps: 2, last: 300 });
  for (const agent of [0, 20, 40]) {
    const speeds = framesOf(300).map((frame) => speedAt(run, agent, frame));
    expect(Math.min(...speeds)).toBeLessThan(0.3);
    expect(Math.max(...speeds)).toBeGreaterThan(7);
  }
  // A wave runs against the traffic: the one behind stops later, and further back.
  const stop = (agent, from) =>
    framesOf(300).find(
      (frame) => frame > from && speedAt(run, agent, frame) < 1 && speedAt(run, agent, frame - 1) >= 1,
    );
  const [early, late] = [stop(10, 1), stop(13, stop(10, 1))];
  const [a, b] = [run.positions(early)[10], run.positions(late)[13]];
  expect(late - early).toBeLessThan(30);
  expect(a[2] * b[0] - a[0] * b[2]).toBeLessThan(0);
  expect(framesOf(300, 5).flatMap((frame) => overlaps(run, frame))).toEqual([]);
});

it("brakes before a sharp corner, rounds it smoothly, and speeds up again", async () => {
  const run = await drive([square(200)], { count: 1, speed: 15 }, { last: 1200 });
  const states = framesOf(1200).map((frame) => {
    const [[x, , z]] = run.positions(frame);
    const turn = ((run.headings(frame)[0] - run.headings(frame - 1)[0] + 540) % 360) - 180;
    const corner = Math.hypot(200 - Math.abs(x), 200 - Math.abs(z));
    return { corner, speed: speedAt(run, 0, frame), yawRate: (Math.abs(turn) * 24 * Math.PI) / 180 };
  });
  const most = (read) => Math.max(...states.map(read));
  expect(most(({ speed }) => speed)).toBeGreaterThan(14.5);
  expect(most(({ speed, corner }) => (corner < 15 ? speed : 0))).toBeLessThan(8);
  expect(most(({ speed, yawRate }) => speed * yawRate)).toBeLessThan(2.5 * 1.05);
  expect(most(({ speed }, i) => 24 * (states[i - 1]?.speed - speed) || 0)).toBeLessThan(2 * 1.25);
  expect(most(({ yawRate }, i) => Math.abs(states[i - 1]?.yawRate - yawRate) || 0)).toBeLessThan(0.05);
  expect(-most(({ corner }) => -corner)).toSatisfy((cut) => cut > 1.5 && cut < 2.7);
});

it("sits a long vehicle on its lane by both axles, in a bend and on a slope", async () => {
  const axlesOf = (run) => [-0.6, 6.6].map((z) => new Vector3(0, 0, z).applyMatrix4(matrixAt(run, 0, 1)));
  const bend = await drive([ring(15)], { count: 1 }, { cast: [bus] });
  for (const axle of axlesOf(bend)) expect(Math.abs(axle.length() - 15)).toBeLessThan(0.4);
  const ramp = line([
    [0, 0, 0],
    [300, 60, 0],
  ]);
  const [back, front] = axlesOf(await drive([ramp], { count: 1, preRoll: 0 }, { cast: [bus] }));
  for (const { x, y } of [back, front]) expect(y).toBeCloseTo(x / 5, 3);
  expect(front.x).toBeGreaterThan(back.x + 7);
});

it("keeps an open lane full and flowing, with vehicles entering and leaving at its ends", async () => {
  const run = await drive([straight(0, 0, 400, 0)], { count: 12 }, { fps: 4, last: 400 });
  for (const frame of framesOf(400, 10)) {
    expect(living(run, frame).length).toSatisfy((count) => count >= 10 && count <= 12);
    for (const agent of living(run, frame)) expect(speedAt(run, agent, frame)).toBeGreaterThan(7);
  }
  const { born, dies, ids } = run.agents;
  expect(new Set(ids).size).toBeGreaterThan(40);
  ids.forEach((_, agent) => {
    if (born[agent] > 1) expect(run.positions(born[agent])[agent][0]).toBeLessThan(7);
    if (dies[agent] < 400) expect(run.positions(dies[agent])[agent][0]).toBeGreaterThan(393);
    // The frames beside a life are for motion blur.
    for (const frame of [born[agent], dies[agent] + 1])
      expect(speedAt(run, agent, frame)).toSatisfy((v) => v > 7 && v < 14.1);
  });
});

const streets = [-70, 0, 70].flatMap((at) => [
  straight(-140, at - 2, 140, at - 2),
  straight(140, at + 2, -140, at + 2),
  straight(at - 2, 140, at - 2, -140),
  straight(at + 2, -140, at + 2, 140),
]);
const TANGLES = {
  "a grid of two-way streets": [streets, 90],
  "rings that cross": [[square(60), square(60, 55, 55), ring(75)], 22],
  "a figure of eight": [
    [
      line(
        [
          [-80, -50],
          [80, 50],
          [80, -50],
          [-80, 50],
        ],
        true,
      ),
    ],
    20,
  ],
  "lanes that merge": [
    [
      straight(-150, 0, 150, 0),
      line([
        [-150, 60],
        [0, 0],
        [150, 0],
      ]),
    ],
    12,
  ],
  "a hairpin that is too tight": [
    [
      line([
        [-150, 0],
        [0, 0],
        [0, 2],
        [-40, 2],
        [-40, 100],
      ]),
    ],
    4,
  ],
  "a jam in sharp corners": [
    [
      line(
        [
          [0, 0],
          [90, 0],
          [10, 50],
        ],
        true,
      ),
    ],
    7,
  ],
};

it.each(Object.keys(TANGLES))("neither overlaps nor locks up on %s", async (name) => {
  const [lanes, count] = TANGLES[name];
  const run = await drive(lanes, { count, gap: 0.5, preRoll: 0 }, { cast: [car, bus], fps: 3, last: 600 });
  expect(framesOf(600, 2).flatMap((frame) => overlaps(run, frame))).toEqual([]);
  const [early, late] = [run.positions(420), run.positions(600)];
  const stuck = living(run, 420).filter(
    (agent) => run.agents.dies[agent] === 600 && distance(early[agent], late[agent]) < 1,
  );
  expect(stuck).toEqual([]);
  expect(living(run, 600).length).toBeGreaterThan(0.7 * count);
});

it("takes turns where one lane ends and two start, with nobody left out", async () => {
  const lanes = [straight(-150, 0, 0, 0), straight(0, 0, 150, 0), straight(0, 0, 0, 150)];
  const run = await drive(lanes, { count: 15, gap: 0.5, preRoll: 0 }, { cast: [car, bus], fps: 3, last: 600 });
  expect(framesOf(600, 2).flatMap((frame) => overlaps(run, frame))).toEqual([]);
  const lateComers = run.agents.attributes[0].values.filter((_, agent) => run.agents.born[agent] > 300);
  for (const lane of [0, 1, 2]) expect(lateComers.filter((own) => own === lane).length).toBeGreaterThan(4);
});

it("does not give way to a lane on a bridge", async () => {
  const bridge = line([
    [0, 6, -200],
    [0, 6, 200],
  ]);
  const run = await drive([straight(-200, 0, 200, 0), bridge], { count: 16, speed: 12 }, { fps: 2, last: 100 });
  const speeds = framesOf(100).flatMap((frame) => living(run, frame).map((agent) => speedAt(run, agent, frame)));
  expect(Math.min(...speeds)).toBeGreaterThan(10);
});

it("turns wheels by the distance driven", async () => {
  const cast = [builtin("car")];
  const run = await drive([ring(100)], { count: 1, scale: 2 }, { cast, last: 2 });
  const [[before], [after]] = [1, 2].map((frame) => run.playing(0, frame));
  const { gait } = cast[0].clips.find(({ clip }) => clip.name === "drive");
  expect(after.clip).toBe("drive");
  expect(2 * gait.speed * (after.time - before.time) * 24).toBeCloseTo(speedAt(run, 0, 2), 1);
});

it("says what is wrong with its lanes", async () => {
  await expect(drive([ring(50), straight(3, 3, 3, 3)], { count: 1 })).rejects.toThrow(
    'the lane "road" (line 2) has no length',
  );
  await expect(drive([straight(0, 0, 100, 0)], { count: 20 })).rejects.toThrow(
    'only 14 of 20 vehicles fit on the 100 m of the lane "road"',
  );
  await expect(drive(TANGLES["a jam in sharp corners"][0], { count: 12 }, { cast: [bus] })).rejects.toThrow(
    /only \d of 12 vehicles fit .* The sharpest bend of "road" needs [\d.]+ m between vehicles/,
  );
  await expect(drive([ring(50), ring(51)], { count: 2 })).rejects.toThrow(
    /"road" \(line 1\) has nowhere to wait.*line 2/,
  );
  const { warnings } = await drive([straight(0, 0, 300, 0), straight(0, 1, 300, 1)], { count: 2 });
  expect(warnings).toEqual([expect.stringMatching(/\(line 1\) and "road" \(line 2\) are too close .* 300 m/)]);
});
