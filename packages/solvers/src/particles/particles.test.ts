import { skinningMatrices, skinPositions } from "@crowdfarm/character";
import { expect, it } from "vitest";
import { human, member, simulate } from "../testing/simulate.ts";

const particles = (rows, options = {}, header = "id,frame,x,y,z") =>
  simulate("particles", { asset: "t", scale: 1 }, { table: [header, ...rows].join("\n"), ...options });

/** Along +X, at `speedAt(seconds)`. */
function journey(frames, speedAt) {
  let x = 0;
  return Array.from({ length: frames }, (_, i) => {
    x += speedAt(i / 24) / 24;
    return `1,${i + 1},${x},0,0`;
  });
}

/** How far the lowest vertex moves while it is on the ground, as a share of how far the agent moves meanwhile. */
function skating({ crowd }, frames) {
  const pose = human.skeleton.restPose.slice();
  const matrix = [];
  const skinned = (frame) => {
    crowd.pose(0, frame, 0, pose);
    crowd.matrix(0, frame, 0, matrix, 0);
    const skinning = skinningMatrices(human.skeleton, pose, matrix);
    return { x: matrix[9], points: human.lods[1].flatMap((mesh) => [...skinPositions(mesh, skinning)]) };
  };
  let [slid, travelled] = [0, 0];
  for (let frame = 1, before = skinned(1); frame < frames; frame++) {
    const [a, b] = [before, skinned(frame + 1)];
    before = b;
    let lowest = 0;
    const height = (at) => Math.max(a.points[at + 1], b.points[at + 1]);
    for (let at = 0; at < a.points.length; at += 3) if (height(at) < height(lowest)) lowest = at;
    if (height(lowest) > 0.01 * crowd.agents.scale[0]) continue;
    slid += Math.hypot(b.points[lowest] - a.points[lowest], b.points[lowest + 2] - a.points[lowest + 2]);
    travelled += b.x - a.x;
  }
  return slid / travelled;
}

it.each([
  [0.9, "walk"],
  [1.3, "walk"],
  [1.7, "walk"],
  [3, "run"],
  [5, "run"],
])("keeps planted feet still at %d m/s, in a %s", async (speed, clip) => {
  const simulation = await particles(
    journey(48, () => speed),
    { last: 48 },
  );
  expect(human.clips[Math.floor(simulation.crowd.mainClipPhase(0, 10))].name).toBe(clip);
  expect(skating(simulation, 48)).toBeLessThan(0.05);
});

it("keeps them still for a giant, and nearly so while it blends from standing to a run", async () => {
  const rows = journey(48, () => 3).map((row) => `${row},2.5`);
  expect(skating(await particles(rows, { last: 48 }, "id,frame,x,y,z,scale"), 48)).toBeLessThan(0.05);
  expect(
    skating(
      await particles(
        journey(120, (seconds) => 0.8 * seconds),
        { last: 120 },
      ),
      120,
    ),
  ).toBeLessThan(0.15);
});

it("slides, and warns of it, with no clip that travels", async () => {
  const simulation = await particles(
    journey(9, () => 1),
    { last: 9, cast: [member("statue", ["idle"])] },
  );
  expect(skating(simulation, 9)).toBeCloseTo(1, 1);
  expect(simulation.warnings).toEqual([expect.stringContaining('"statue"')]);
});

it("faces where it will set off, holds its heading when it stops, and turns without a jump", async () => {
  const { headings } = await particles(["1,1,0,0,0", "1,20,0,0,0", "1,30,-1,0,0", "1,40,0,0,0.1", "1,80,0,0,0.1"], {
    last: 80,
  });
  expect([headings(1)[0], headings(80)[0]]).toEqual([expect.closeTo(-90, 3), expect.closeTo(84.3, 0)]);
  for (let frame = 1; frame < 80; frame++)
    expect(Math.abs(headings(frame + 1)[0] - headings(frame)[0])).toBeLessThan(23);
});

it("takes rows in any order, lives from first to last, and leaves out those that never live", async () => {
  const rows = ["9,5,5,0,0", "3,2.5,0,0,0", "9,-4,-4,0,0", "3,30,0,0,0", "4,11,0,0,0", "5,7,0,1,0"];
  const { agents, positions } = await particles(rows, { last: 10 });
  expect([agents.ids, agents.born, agents.dies].map((column) => [...column])).toEqual([
    [3, 5, 9],
    [3, 7, 1],
    [10, 7, 5],
  ]);
  expect(positions(3)[2]).toEqual([3, 0, 0]);
});

it("obeys the columns character and heading, and keeps a code as text", async () => {
  const cast = [member("a", ["walk"]), member("b", ["walk"])];
  const { agents, headings } = await particles(
    ["1,1,0,0,0,b,350,007", "1,3,1,0,0,b,30,007"],
    { last: 3, cast },
    "ID,Frame,P.x,P.y,P.z,character,heading,badge",
  );
  expect([agents.character[0], headings(2)[0]]).toEqual([1, expect.closeTo(10, 3)]);
  expect(agents.attributes).toEqual([{ name: "badge", values: ["007"] }]);
});

it.each([
  ["Particle ID;Frame;Position X (m);pos_y;P[2];heat", "1;1;1,250;−0,5;2;0,75"],
  ["heat\ttz\tty\ttranslateX\tframe\tID", "0.75\t2\t-.5\t1.250\t1\t1"],
  ["id,frame,x,y,z,heat", '1,1,"1,250","-0,5",2,"7,5E-1"'],
])("reads the same under the header %s", async (header, row) => {
  const { agents, positions } = await particles([row], {}, header);
  expect(positions(1)).toEqual([[1.25, -0.5, 2]]);
  expect(agents.attributes).toEqual([{ name: "heat", values: Float64Array.of(0.75) }]);
});

it.each([
  ["1;1;1.250;0,5;0;1", 'not "1.250". It may be a decimal or have a thousands separator: write "1.2500" or "1250"'],
  ["1;1;1,250;0.5;0;1", 'not "1,250". It may be a decimal'],
  ["1;1;1,250;0;0;1", 'not "1,250". It may be a decimal'],
  ["1;1;1.250,5;0;0;1", 'not "1.250,5". Leave out thousands separators'],
  ["1;1;0;0;0;1\n1;2;0;0;0;1 250,5", "line 3: heat must be a number, as on other lines"],
  ["1;1;0;0;0;1\n1;2;0;0;0;#DIV/0!", "line 3: heat must be a number, as on other lines"],
])("does not guess at %j", async (rows, cause) => {
  await expect(particles([rows], {}, "id;frame;x;y;z;heat")).rejects.toThrow(cause);
});

it("takes a character's name in another letter case, and keeps a list as text", async () => {
  const cast = [member("a", ["walk"]), member("Zoë", ["walk"])];
  const { agents } = await particles(['1,1,0.5,0,0,ZOE\u0308,"1,2"'], { cast }, "id,frame,x,y,z,character,tags");
  expect([agents.character[0], agents.attributes]).toEqual([1, [{ name: "tags", values: ["1,2"] }]]);
});

it("refuses a gap in a column of numbers, and ignores columns with no name", async () => {
  const gap = particles(["1,1,0,0,0,5", "1,2,0,0,0,"], {}, "id,frame,x,y,z,heat");
  await expect(gap).rejects.toThrow("line 3: heat must be a number, as on other lines");
  expect((await particles(["0,1,1,0,0,0,,"], {}, ",id,frame,x,y,z,,")).agents.attributes).toEqual([]);
});

it.each([
  [["1,1,0,0,0", "1,2,nan,0,0"], '"t.csv", line 3: x must be a number'],
  [["1,1,,0,0"], 'line 2: x must be a number from -10000000 to 10000000, not ""'],
  [["1.5,1,0,0,0"], "line 2: id must be a whole number"],
  [["1,1,0,0,0", "2,1,0,0,0", "1,1,1,0,0"], "line 4: particle 1 already has frame 1, on line 2"],
  [["1,1001,0,0,0", "1,1048,0,0,0"], "covers frames 1001 to 1048, and no particle lives on frames 1 to 1"],
])("refuses %j", async (rows, cause) => {
  await expect(particles(rows)).rejects.toThrow(cause);
});
