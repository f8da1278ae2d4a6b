import { InputError, quote, suggest } from "@crowdfarm/common";
import { makeFrame, selectRows } from "@crowdfarm/crowd";
import { DEGREES, type Vec3 } from "@crowdfarm/geometry";
import { drawAgents, setHeading } from "../agents.ts";
import { linearColor } from "../color.ts";
import { looping } from "../looping.ts";
import { drawWeighted } from "../random.ts";
import type { CastMember, Solver, SolverInput } from "../solver.ts";
import type { Section, StadiumParams } from "./plan.ts";
import { bowlSeating, type Seat, tableSeating } from "./seats.ts";
import { inArc } from "./tiers.ts";

/** Agents in seats, which are generated in tiers or come from a table. An agent's id is its seat's. */
export const stadium: Solver<StadiumParams> = async (input) => {
  const { params, cast, random } = input;
  const { sections, bowl, asset, target } = params;
  const { seats, center, attributes } = bowl
    ? bowlSeating(bowl)
    : tableSeating(
        await input.table(asset as string),
        target,
        sections.map(({ name }) => name),
      );
  const sectionOf = seats.map((seat) => sections.find((section) => holds(section, seat, center)));
  for (const section of sections) if (!sectionOf.includes(section)) input.warn(whyEmpty(section, seats));
  const taken = takenSeats(input, seats, sectionOf);

  const [characterOf, tintOf, facingOf] = ["character", "section tint", "facing"].map(random);
  const casts = new Map([undefined, ...sections].map((section) => [section, castOf(cast, section)]));
  const ids = Float64Array.from(taken, (seat) => seats[seat].id);
  const characters = taken.map((seat, agent) =>
    drawWeighted(casts.get(sectionOf[seat]) ?? cast, characterOf(ids[agent])),
  );
  const agents = drawAgents(input, ids, 1, characters);
  agents.attributes = [
    { name: "section", values: taken.map((seat) => sectionOf[seat]?.name ?? seats[seat].section ?? "") },
    ...attributes.map(({ name, values }) => ({
      name,
      values: Array.isArray(values) ? taken.map((seat) => values[seat]) : selectRows(values, taken, seats.length),
    })),
  ];

  const state = makeFrame(agents);
  taken.forEach((seat, agent) => {
    const { id, position, heading } = seats[seat];
    state.positions.set(position, 3 * agent);
    setHeading(state, agent, heading + (2 * facingOf(id) - 1) * params.facingJitter * DEGREES);
    const { tint, tintShare = 0 } = sectionOf[seat] ?? {};
    if (tint && tintOf(id, 1) < tintShare)
      agents.tint.set(linearColor(tint[Math.floor(tintOf(id) * tint.length)]), 3 * agent);
  });
  return looping(input, agents, state);
};

/** One that says where it is takes the seats there. Any other takes those that a table gives its name, or no name. */
function holds({ name, arc, tiers }: Section, { position, tier, section }: Seat, center: Vec3): boolean {
  if (!arc && !tiers) return (section ?? name) === name;
  return inArc(arc, position[0] - center[0], position[2] - center[2]) && (!tiers || tiers.includes(tier ?? -1));
}

function whyEmpty({ name, arc, tiers }: Section, seats: Seat[]): string {
  const empty = `the section ${quote(name)} has no seats`;
  if (tiers && seats.every(({ tier }) => tier === undefined)) return `${empty}, since the table has no column tier`;
  const named = [...new Set(seats.flatMap(({ section }) => section ?? []))];
  if (arc || tiers || named.length === 0 || named.includes(name)) return empty;
  return `${empty}, since the table gives none that name. ${suggest(name, named)}`;
}

/** Each seat draws a number once, so a fuller house keeps everyone who was there. */
function takenSeats(
  { params, random }: SolverInput<StadiumParams>,
  seats: Seat[],
  sectionOf: (Section | undefined)[],
): number[] {
  const drawOf = random("occupancy");
  const ranks = seats.map(({ id }, seat) => drawOf(id) / (sectionOf[seat]?.occupancy ?? params.occupancy));
  const { count } = params;
  if (count === undefined) return [...seats.keys()].filter((seat) => ranks[seat] < 1);
  const open = [...seats.keys()].filter((seat) => Number.isFinite(ranks[seat]));
  if (count > open.length)
    throw new InputError(`count is ${count}, but there are only ${open.length} seats to fill. Add rows, or lower it`);
  return open
    .sort((a, b) => ranks[a] - ranks[b] || a - b)
    .slice(0, count)
    .sort((a, b) => a - b);
}

/** A weight for each of the layer's characters. The members of a cast that a section names share its weight. */
function castOf(cast: CastMember[], section: Section | undefined): { weight: number }[] {
  const choices = section?.characters;
  if (!choices) return cast;
  const isOf = ({ name, of }: CastMember, wanted: string) => name === wanted || of === wanted;
  const sizes = choices.map(({ name }) => cast.filter((member) => isOf(member, name)).length);
  return cast.map((member) => ({
    weight: choices.reduce((sum, { name, weight }, i) => sum + (isOf(member, name) ? weight / sizes[i] : 0), 0),
  }));
}
