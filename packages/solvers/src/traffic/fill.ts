import { InputError, type Stream } from "@crowdfarm/common";
import { deal } from "../deal.ts";
import type { Fleet, Vehicle } from "./fleet.ts";
import type { TrafficParams } from "./plan.ts";
import type { Route } from "./routes.ts";

/** Metres, so that a block which is made to hold one vehicle does. */
const ROUNDING = 1e-6;

const sum = (values: number[]) => values.reduce((all, value) => all + value, 0);

/** Each lane's first vehicles, foremost first. Lanes are dealt `count` by their lengths. */
export function dealVehicles(routes: Route[], fleet: Fleet, { count, gap }: TrafficParams, luck: Stream): Vehicle[][] {
  const fits = routes.map(({ blocks, standingGap }, lane) => {
    let room = sum(blocks.map(({ usable }) => usable));
    let fit = 0;
    for (; fit < count; fit++) {
      room -= fleet.vehicle(lane, fit).length + standingGap;
      if (room < -ROUNDING) break;
    }
    return fit;
  });
  const lengths = routes.map(({ lane }) => lane.length);
  if (sum(fits) < count) {
    const lanes = routes.length === 1 ? `the lane ${routes[0].lane.label}` : `the ${routes.length} lanes`;
    const clear = routes.some(({ junctions }) => junctions.length > 0) ? ", with junctions kept clear" : "";
    const tightest = routes.reduce((most, route) => (route.standingGap > most.standingGap ? route : most));
    const remedy =
      tightest.standingGap > gap
        ? `The sharpest bend of ${tightest.lane.label} needs ${tightest.standingGap.toFixed(1)} m between vehicles. Lower the count, ease the bend`
        : "Lower the count or the gap";
    throw new InputError(
      `only ${sum(fits)} of ${count} vehicles fit on the ${Math.round(sum(lengths))} m of ${lanes}${clear}. ${remedy}, or add lanes`,
    );
  }
  return deal(count, lengths, luck, fits).map((share, lane) =>
    Array.from({ length: share }, (_, serial) => fleet.vehicle(lane, serial)),
  );
}

/** Spreads a lane's vehicles over its blocks, unevenly. `ahead` is the metres from a nose to its block's end. */
export function spread({ blocks, standingGap }: Route, vehicles: Vehicle[], random: Stream) {
  const placeOf = ({ length }: Vehicle) => length + standingGap;
  const stretch = sum(blocks.map(({ usable }) => usable)) / sum(vehicles.map(placeOf));
  const members = blocks.map((): Vehicle[] => []);
  let block = blocks.length - 1;
  let rest = blocks[block].usable;
  for (const vehicle of vehicles) {
    while (rest <= 0 && block > 0) rest += blocks[--block].usable;
    members[block].push(vehicle);
    rest -= stretch * placeOf(vehicle);
  }

  return [...blocks.keys()].reverse().flatMap((block) => {
    const { from, length } = blocks[block];
    const shares = members[block].map(({ id }) => 0.5 + random(id));
    const spare = (length - sum(members[block].map(placeOf))) / sum(shares);
    // The first one's share is split between the block's two ends, so that lanes do not start in step.
    let ahead = -spare * shares[0] * random(members[block][0]?.id ?? 0, 1);
    return members[block].map((vehicle, i) => {
      ahead += spare * shares[i] + placeOf(vehicle);
      return { vehicle, block, nose: from + length - ahead + vehicle.length, ahead: ahead - vehicle.length };
    });
  });
}
