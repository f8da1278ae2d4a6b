import { InputError, quote } from "@crowdfarm/common";
import { drawAgents } from "../agents.ts";
import { deal } from "../deal.ts";
import { drawFrom, drawWeighted } from "../random.ts";
import type { Solver, SolverInput } from "../solver.ts";
import { flight } from "../steering/flight.ts";
import { largest, membersOf, settingsOf } from "../steering/members.ts";
import { reliefOf } from "../steering/relief.ts";
import { Skyline, towersOf } from "../steering/skyline.ts";
import { Swarm } from "../steering/swarm.ts";
import { emit, type Home, homeOf } from "./homes.ts";
import { pilots } from "./pilots.ts";
import type { FlyersParams } from "./plan.ts";

type Input = SolverInput<FlyersParams>;

/** The seconds of flight at which they heed each other. */
const SIGHT = 1.2;

/** Vehicles that swim round buildings, as in section 2.3 of "Optimizing Large Scale Crowds in Ralph Breaks the Internet". */
export const flyers: Solver<FlyersParams> = async (input) => {
  const { params, random } = input;
  const { count, followers, ground, range } = params;
  const towers = towersOf(input, params.buildings);
  const ids = Float64Array.from({ length: count }, (_, id) => id);
  const followerCount = Math.round(followers.share * count);
  const agents = drawAgents(input, ids, 1, charactersOf(input, followerCount));
  const speedOf = random("speed");
  const cruise = ids.map((id) => drawFrom(id < followerCount ? followers.speed : params.speed, speedOf(id)));
  const members = membersOf(input, agents, cruise, false);
  members.isLevel.fill(1, 0, followerCount);
  agents.attributes.push({ name: "follower", values: Float64Array.from(members.isLevel) });

  const radius = largest(members.radii) || 1;
  const groundAt = typeof ground === "number" ? () => ground : reliefOf(input.setPiece(ground), radius);
  const sight = 3 * radius + SIGHT * largest(cruise);
  const habits = { ...params, spacing: 0, sight, separation: 1, isOnGround: false, groundAt };
  const settings = settingsOf(habits, members, input.fps);
  const homes = dealHomes(
    input,
    towers.map((tower) => homeOf(tower, settings, radius)),
    followerCount,
  );
  const skyline = new Skyline(towers, settings.reach);
  emit(members, homes, skyline, settings, range, random("position"));
  const swarm = new Swarm(members, settings, skyline, pilots(homes, ids, skyline, range, random));
  agents.approaches = swarm.launch(params.preRoll);
  return flight(input, agents, swarm);
};

/** The first ids are the followers'. Their characters are theirs alone, unless that leaves the others none. */
function charactersOf({ params: { count, followers }, cast, random }: Input, followerCount: number): number[] {
  const characterOf = random("character");
  const own = cast.map(({ name, of }) => followers.characters?.find((choice) => [name, of].includes(choice.name)));
  const forFollowers = followers.characters ? own.map((choice) => ({ weight: choice?.weight ?? 0 })) : cast;
  const rest = cast.map(({ weight }, character) => ({ weight: own[character] ? 0 : weight }));
  const forOthers = rest.some(({ weight }) => weight > 0) ? rest : cast;
  return Array.from({ length: count }, (_, id) =>
    drawWeighted(id < followerCount ? forFollowers : forOthers, characterOf(id)),
  );
}

/** Each agent's, by the buildings' heights. */
function dealHomes({ params: { count, buildings }, random }: Input, homes: Home[], followerCount: number): Home[] {
  const names = buildings.map(quote).join(", ");
  const among = (total: number, some: Home[], purpose: string, fault: string) => {
    if (total > 0 && some.length === 0) throw new InputError(fault);
    const heights = some.map(({ height }) => height);
    return deal(total, heights, random(purpose)).flatMap((share, i) => Array<Home>(share).fill(some[i]));
  };
  const standing = homes.filter(({ height }) => height > 0);
  const none = `${names} has no building that rises above the ground to emit flyers. Name set pieces, or a layer that places elements with a set`;
  const seekers = among(count - followerCount, standing, "share", none);
  const walled = standing.filter(({ low, eaves }) => eaves >= low);
  const tooLow = `no building of ${names} reaches the altitude, so followers have nothing to trace. Lower the altitude, or set followers.share to 0`;
  return [...among(followerCount, walled, "followers' share", standing.length > 0 ? tooLow : none), ...seekers];
}
