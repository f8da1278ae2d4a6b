// The references for the kernel: one vehicle at a time.
import { lerp } from "@crowdfarm/geometry";
import { setAttitude } from "../../attitude.ts";
import { pointAt } from "../../path.ts";
import { WHEELBASE } from "../fleet.ts";
import { HARD_GAP } from "../queue.ts";

/** Where a step takes a queue's vehicles, and how fast they then go. */
export function plainDrive(queue, { acceleration, gap: leastGap }, seconds) {
  const { vehicles, lengths, bars, pressures } = queue;
  const [noses, speeds] = [queue.noses, queue.speeds].map((column) => column.slice(0, vehicles.length));
  const { closed, length, step, last, limits, clearances } = queue.route.lane;
  const count = queue.vehicles.length;
  const perStep = 1 / step;
  const perLap = closed ? 1 / last : 0;
  let tailAhead = closed ? noses[count - 1] - lengths[count - 1] + length : noses[0] + queue.meanGap;
  let speedAhead = speeds[closed ? count - 1 : 0];
  for (let i = 0; i < count; i++) {
    const nose = noses[i];
    const speed = speeds[i];
    // Its middle, where the step will take it.
    const steps = (nose - vehicles[i].bodyLength / 2 + speed * seconds) * perStep;
    const place = Math.max(0, Math.min(last - 1e-6, steps - last * Math.floor(steps * perLap)));
    const point = place | 0;
    const limit = limits[point] + (place - point) * (limits[point + 1] - limits[point]);
    const clearance = clearances[point];

    // dv/dt = a (1 - (v / v0)⁴ - (s* / s)²)
    const haste = speed / Math.min(vehicles[i].desired, limit);
    const gap = tailAhead - nose;
    const crowding = (Math.max(leastGap, clearance) + queue.movingGap(speed, speedAhead)) / gap;
    const rate = acceleration * (1 - haste * haste * haste * haste - Math.max(crowding * crowding, pressures[i]));
    let next = Math.max(0, Math.min(limit, vehicles[i].desired, speed + rate * seconds));
    let move = ((speed + next) / 2) * seconds;

    // The model is free of collisions only in the limit of small steps.
    const room = Math.max(0, Math.min(gap - Math.max(HARD_GAP * leastGap, 0.9 * clearance), bars[i] - nose));
    if (move > room) {
      move = room;
      next = Math.min(next, room / seconds);
    }
    noses[i] = nose + move;
    speeds[i] = next;
    tailAhead = nose - lengths[i];
    speedAhead = speed;
  }
  return { noses, speeds };
}

/** Into a frame. `middle` is how far the vehicle's is ahead of its origin. */
export function plainSeat(lane, nose, bodyLength, middle, state, agent) {
  const [rear, front] = [1, -1].map((side) => {
    const axle = [];
    pointAt(lane, nose - (bodyLength * (1 + side * WHEELBASE)) / 2, axle, 0);
    return axle;
  });
  const [x, y, z] = front.map((value, axis) => value - rear[axis]);
  state.positions.set(
    rear.map((value, axis) => lerp(value, front[axis], 0.5 - middle / Math.hypot(x, y, z))),
    3 * agent,
  );
  setAttitude(state, agent, Math.atan2(x, z), Math.atan2(y, Math.hypot(x, z)), 0);
}
