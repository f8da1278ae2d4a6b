import type { Model } from "../model.ts";
import { barge, drone } from "./aircraft.ts";
import { bird } from "./bird.ts";
import { bus } from "./bus.ts";
import { car } from "./car.ts";
import { modelOf } from "./design.ts";
import { bubble, cube, cup, sign, umbrella } from "./objects.ts";
import { trailer, truck } from "./trucks.ts";

const DESIGNS = { car, bus, truck, trailer, drone, barge, bird, bubble, sign, cube, cup, umbrella };

/** What builds each built-in prop, by its name. */
export const PROP_BUILDERS: ReadonlyMap<string, () => Model> = new Map(
  Object.entries(DESIGNS).map(([name, design]) => [name, () => modelOf(design())]),
);
