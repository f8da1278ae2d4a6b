// Agents on a straight cylinder of each strand's length, which knows nothing of the wire.
import { InputError } from "@crowdfarm/common";
import { clamp, DEGREES, GOLDEN_ANGLE, lerp, shortestTurn } from "@crowdfarm/geometry";
import { deal } from "../deal.ts";
import { drawFrom } from "../random.ts";
import type { SolverInput } from "../solver.ts";
import type { StrandParams } from "./plan.ts";

/** Agents that are more than this many spacings apart do not seem to hold on to each other. */
const BROKEN = 1.5;

/** In metres. */
export interface Build {
  spacing: number;
  radius: number;
  height: number;
}

/** Lengths are metres, and angles are radians. */
export interface Rider {
  strand: number;
  band: number;
  along: number;
  round: number;
  radius: number;
  /** To the left of the way along, from -π to π; and what it is turning to. */
  heading: number;
  aim: number;
  /** Its band's ends, along the strand. */
  low: number;
  high: number;
}

/** Deals all but the `holding` agents among the strands' bands, by length, and sets them out in rings. */
export function ridersOf(input: SolverInput<StrandParams>, lengths: number[], holding: number, build: Build): Rider[] {
  const { params, random } = input;
  const { spacing, height } = build;
  const count = params.count - holding;
  const stretches = lengths.flatMap((length, strand) =>
    params.bands.map(({ span, weight, radius = build.radius }, band) => {
      const [low, high] = [span[0] * length, span[1] * length];
      const rings = Math.max(1, Math.floor((high - low) / spacing));
      const most = rings * Math.max(1, Math.floor((2 * Math.PI * (radius + height)) / spacing));
      return { strand, band, radius, low, high, rings, most, weight: weight * Math.max(spacing, high - low) };
    }),
  );
  const mosts = stretches.map(({ most }) => most);
  const fit = holding + mosts.reduce((a, b) => a + b, 0);
  if (params.count > fit) {
    throw new InputError(
      `only ${fit} of ${params.count} agents fit on the strands, ${Number(spacing.toPrecision(3))} m apart. Lower the count or the spacing, raise the radius, or add strands`,
    );
  }
  const unbroken = holding + Math.ceil(lengths.reduce((a, b) => a + b, 0) / (BROKEN * spacing));
  if (params.count < unbroken)
    input.warn(`the strands have gaps between their agents. A count of ${unbroken} or more would span them`);

  const [luckOf, rollOf, headingOf] = ["deal", "roll", "heading"].map(random);
  const weights = stretches.map(({ weight }) => weight);
  let id = holding;
  return deal(count, weights, (i) => luckOf(i), mosts).flatMap((share, i) => {
    const { strand, band, radius, low, high } = stretches[i];
    const rings = Math.min(share, stretches[i].rings);
    return Array.from({ length: rings }, (_, ring) => {
      const abreast = Math.floor(((ring + 1) * share) / rings) - Math.floor((ring * share) / rings);
      return Array.from({ length: abreast }, (_, place): Rider => {
        const along = lerp(low, high, (ring + 0.5) / rings);
        const round = 2 * Math.PI * (rollOf(i) + place / abreast) + ring * GOLDEN_ANGLE;
        const heading = shortestTurn(drawFrom(params.bands[band].heading, headingOf(id++)) * DEGREES);
        return { strand, band, along, round, radius, heading, aim: heading, low, high };
      });
    }).flat();
  });
}

/** Takes a rider some metres on. Before the end of its band it turns about, on an arc. */
export function crawl(rider: Rider, metres: number, { spacing, height }: Build): void {
  const { low, high, heading } = rider;
  const arc = Math.min(spacing, high - low) / 2;
  const left = Math.cos(heading) > 0 ? high - rider.along : rider.along - low;
  const needed = arc * (1 - Math.abs(Math.sin(heading))) + metres * Math.abs(Math.cos(heading));
  if (heading === rider.aim && left < needed && arc > 0) rider.aim = (heading < 0 ? -Math.PI : Math.PI) - heading;
  const most = metres / (arc || spacing);
  rider.heading = clamp(rider.aim, heading - most, heading + most);
  const middling = (heading + rider.heading) / 2;
  rider.along = clamp(rider.along + metres * Math.cos(middling), low, high);
  rider.round -= (metres * Math.sin(middling)) / Math.max(rider.radius, height / 2);
}
