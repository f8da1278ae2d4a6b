import type { Takes } from "./polish.ts";
import type { SupplySettings } from "./supply.ts";
import { Throng } from "./throng.ts";

/** Seconds in which one who was held up makes up most of the way. */
const CATCHING_UP = 0.2;

/**
 * Makes the flood's promises hold, by leading a throng along polished paths. The takes' centres become origins. One who
 * finds no room comes later or never, which `entries` is changed to say. No one comes on the last take.
 */
export function replay(takes: Takes, entries: Float64Array, fps: number, settings: SupplySettings): void {
  const count = entries.length;
  const throng = new Throng(count, settings, settings.spacing);
  const { centres } = throng;
  const kept = Math.exp(-1 / (CATCHING_UP * fps));
  const before = new Float32Array(3 * count);
  const step = new Float64Array(3);
  const { length } = takes.positions;
  for (let index = 0; index < length; index++) {
    const positions = takes.positions.at(index);
    throng.beginFrame();
    throng.orientations.set(takes.orientations.at(index));
    for (let agent = 0; agent < count; agent++) {
      if (!throng.absent[agent]) {
        for (let axis = 0, at = 3 * agent; axis < 3; axis++, at++)
          step[axis] = positions[at] - centres[at] + kept * (centres[at] - before[at]);
        throng.move(agent, step);
      } else if (entries[agent] <= index && index < length - 1) throng.enter(agent, positions);
    }
    throng.settle(count);
    for (let agent = 0; agent < count; agent++)
      if (throng.absent[agent]) entries[agent] = Math.max(entries[agent], index + 1);
    before.set(positions);
    takes.positions.set(index, Float32Array.from(throng.origins));
    takes.orientations.set(index, Float32Array.from(throng.orientations));
  }
}
