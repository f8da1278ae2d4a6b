import { describe, expect, it } from "vitest";
import { z } from "zod";
import { solverPlans } from "../plan.ts";
import { member, simulate } from "../testing/simulate.ts";

const bowl = { field: [30, 20], corner: 4, tiers: [{ rows: 3 }, { rows: 2, setback: 2, lift: 3, rise: 0.6 }] };
const cast = [
  member("home", ["sit"]),
  { ...member("away_1", ["sit"]), of: "away" },
  { ...member("away_2", ["sit"]), of: "away" },
];
const stadium = (fields, more) => simulate("stadium", { facingJitter: 0, ...fields }, { cast, ...more });
const attribute = ({ attributes }, name) => [...attributes.find((one) => one.name === name).values];

describe("a bowl", () => {
  it("seats rows at their distance and height, a seat apart, facing the field", async () => {
    const { positions, headings, agents } = await stadium({ bowl });
    const [tiers, rows, places] = [attribute(agents, "tier"), attribute(agents, "row"), positions()];
    places.forEach(([x, y, z], agent) => {
      // From the rectangle that the corners are drawn about.
      const [acrossX, acrossZ] = [
        Math.sign(x) * Math.max(0, Math.abs(x) - 11),
        Math.sign(z) * Math.max(0, Math.abs(z) - 6),
      ];
      expect(Math.hypot(acrossX, acrossZ) - 4).toBeCloseTo(
        0.85 * (rows[agent] + 0.3) + tiers[agent] * (3 * 0.85 + 2),
        4,
      );
      expect(y).toBeCloseTo(tiers[agent] ? 1.2 + 3 + 0.6 * rows[agent] : 0.4 * rows[agent], 4);
      expect(Math.cos((headings()[agent] * Math.PI) / 180 - Math.atan2(-acrossX, -acrossZ))).toBeCloseTo(1, 4);
    });
    const nearest = places.map((a) =>
      Math.min(...places.map((b) => (a === b ? 9 : Math.hypot(a[0] - b[0], a[2] - b[2])))),
    );
    expect(Math.min(...nearest)).toBeGreaterThan(0.549);
    expect(Math.max(...nearest)).toBeLessThan(0.551);
    const params = z.object(solverPlans.stadium.fields).parse({ bowl });
    expect(solverPlans.stadium.agentCount(params)).toBe(places.length);
  });

  it("keeps everyone in place as it fills and grows", async () => {
    const seated = async (fields) => {
      const { agents, positions } = await stadium(fields);
      return new Map(positions().map((position, agent) => [agents.ids[agent], [position, agents.character[agent]]]));
    };
    const [half, some, all] = await Promise.all([{ bowl, occupancy: 0.5 }, { bowl, count: 700 }, { bowl }].map(seated));
    const larger = await seated({ bowl: { ...bowl, tiers: [...bowl.tiers, { rows: 4 }] } });
    expect(half.size / all.size).toBeCloseTo(0.5, 1);
    expect(some.size).toBe(700);
    for (const [few, more] of [
      [half, some],
      [some, all],
      [all, larger],
    ]) {
      expect([...few.keys()].map((id) => more.get(id))).toEqual([...few.values()]);
    }
    await expect(stadium({ bowl, count: 5000 })).rejects.toThrow(`count is 5000, but there are only ${all.size} seats`);
  });

  it("gives sections their own cast, colours and occupancy", async () => {
    const sections = [
      { name: "shut", arc: [-45, 45], tiers: [1], occupancy: 0 },
      { name: "away", arc: [45, 135], characters: ["away"], tint: [[0, 0, 1]] },
      { name: "home", characters: ["home"], tint: [[1, 0, 0]], tintShare: 0.5 },
      { name: "nobody" },
    ];
    const { agents, positions, warnings } = await stadium({ bowl, sections });
    const people = positions().map(([x, y, z], agent) => ({
      ...{
        x,
        y,
        z,
        section: attribute(agents, "section")[agent],
        character: agents.characters[agents.character[agent]],
      },
      tint: String(agents.tint.subarray(3 * agent, 3 * agent + 3)),
    }));
    const [away, home] = ["away", "home"].map((name) => people.filter(({ section }) => section === name));
    expect(away).toEqual(people.filter(({ x, z }) => x > Math.abs(z)));
    expect(new Set(away.map(({ character, tint }) => character + tint))).toEqual(
      new Set(["away_10,0,1", "away_20,0,1"]),
    );
    expect(new Set(home.map(({ character }) => character))).toEqual(new Set(["home"]));
    expect(home.filter(({ tint }) => tint === "1,0,0").length / home.length).toBeCloseTo(0.5, 0.7);
    expect(people.filter(({ x, y, z }) => z > Math.abs(x) && y > 3)).toEqual([]);
    expect(warnings).toEqual(['the section "nobody" has no seats']);
  });
});

describe("seats from a table", () => {
  const table = "P.x,P.y,P.z,Section,price\n0,1,10,north,30\n0,2,-10,south,45\n";

  it("face their middle, take their sections by name, and keep their other columns", async () => {
    const { agents, positions, headings } = await stadium(
      { asset: "t", sections: [{ name: "south", characters: ["home"], tint: ["#ffffff"] }] },
      { table },
    );
    expect(positions()).toEqual([
      [0, 1, 10],
      [0, 2, -10],
    ]);
    expect(headings().map(Math.round).map(Math.abs)).toEqual([180, 0]);
    expect([attribute(agents, "section"), attribute(agents, "price")]).toEqual([
      ["north", "south"],
      [30, 45],
    ]);
    expect([...agents.tint.subarray(3)]).toEqual([1, 1, 1]);
  });

  it.each([
    ["id,x,y,z\n4,0,0,0\n4,1,0,0", 'line 3: the seat "4" is on line 2 too'],
    ["x,y,z\n0,0,0\n1,high,0", 'line 3: y must be a number from -10000000 to 10000000, not "high"'],
  ])("name the line that is wrong", async (text, message) => {
    await expect(stadium({ asset: "t" }, { table: text })).rejects.toThrow(message);
  });
});

it("gives a section the seats that a table leaves unnamed, and says why another has none", async () => {
  const sections = [{ name: "rest" }, { name: "awya" }, { name: "upper", tiers: [1] }];
  const { agents, warnings } = await stadium({ asset: "t", sections }, { table: "x,y,z,section\n0,0,0,away\n1,0,0," });
  expect(attribute(agents, "section")).toEqual(["away", "rest"]);
  expect(warnings).toEqual([expect.stringContaining('"away"'), expect.stringContaining("no column tier")]);
});

it("refuses a table with no seats", async () => {
  await expect(stadium({ asset: "t" }, { table: "x,y,z\n" })).rejects.toThrow('"t.csv" has no rows');
});
