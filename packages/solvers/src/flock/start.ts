import { InputError } from "@crowdfarm/common";
import { lerp, PointGrid } from "@crowdfarm/geometry";
import type { Region } from "../regions/shape.ts";
import { scatter } from "../stand/scatter.ts";
import { largest, SKIN } from "../steering/members.ts";
import type { World } from "./goals.ts";

const MOST_TRIES = 5000;

/** Scatters a flock over its area, outside the buildings, with no two touching. */
export function scatterFlock({ input, members, settings, skyline }: World, region: Region): void {
  const { positions, radii, girths } = members;
  const random = input.random("position");
  const radius = largest(radii);
  const least = 2 * (largest(girths) + SKIN);
  const isOutside = (x: number, y: number, z: number) => skyline.distance(x, y, z) > radius + SKIN;
  if (settings.isOnGround) {
    const heightAt = (x: number, z: number) => {
      const y = Number.isNaN(region.heightAt(x, z)) ? Number.NaN : settings.groundAt(x, z);
      return isOutside(x, y, z) ? y : Number.NaN;
    };
    positions.set(
      scatter({ ...region, heightAt }, radii.length, { wanted: Math.max(least, settings.spacing), least }, random),
    );
    return;
  }

  const placed = new PointGrid(least);
  for (let agent = 0, tries = 0; agent < radii.length; tries++) {
    if (tries === MOST_TRIES) {
      throw new InputError(
        `only ${agent} of ${radii.length} agents fit in the air over the area, ${Number(least.toPrecision(3))} m apart and outside the buildings. Lower the count, or widen the area or the altitude`,
      );
    }
    const [x, z] = [0, 1].map((axis) => lerp(region.low[axis], region.high[axis], random(agent, 3 * tries + axis)));
    const y = settings.groundAt(x, z) + Math.max(radius, lerp(...settings.altitude, random(agent, 3 * tries + 2)));
    if (Number.isNaN(region.heightAt(x, z)) || !isOutside(x, y, z) || placed.hasNearerThan(least, x, y, z)) continue;
    placed.add(x, y, z);
    positions.set([x, y, z], 3 * agent++);
    tries = -1;
  }
}
