import { expect, it } from "vitest";
import { boxMember, line, ring } from "../testing/bodies.ts";
import { inputFor } from "../testing/simulate.ts";
import { dealVehicles } from "./fill.ts";
import { Fleet } from "./fleet.ts";
import { lanesOf } from "./lanes.ts";
import { Roads } from "./roads.ts";
import { routesOf } from "./routes.ts";
import { Seating } from "./seating.ts";
import { plainDrive, plainSeat } from "./testing/plain.ts";

const furthest = (a, b) => a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0);

it("drives and seats as the plain reference does, round a ring, over a hill and through a junction", () => {
  const hill = [
    [-90, 0, 5],
    [0, 0, 5],
    [70, 0, 5],
    [100, 9, 5],
    [100, 0, -60],
  ];
  const cast = [boxMember("car", [1.8, 1.4, 4], 0.7), boxMember("bus", [2.4, 3, 11], -2)];
  const input = inputFor(
    "traffic",
    { lanes: "all", count: 13, preRoll: 0 },
    { cast, curves: () => [ring(45), line(hill)] },
  );
  const fleet = new Fleet(input);
  const routes = routesOf(lanesOf(input, fleet), fleet, input.params.gap, () => {});
  const first = dealVehicles(routes, fleet, input.params, input.random("share"));
  const roads = new Roads(input, fleet, routes, first);
  const agents = first.flat();
  const seating = new Seating(roads, fleet, agents);
  const [placed, wanted] = [0, 1].map(() => ({
    positions: new Float32Array(3 * agents.length),
    orientations: new Float32Array(4 * agents.length),
  }));
  let wasBarred = false;
  for (let step = 0; step < 300; step++) {
    roads.drive(0.1);
    roads.queues.forEach((queue, lane) => {
      // So long a step also takes it to where the model alone would collide.
      const seconds = step % 25 === 0 ? 3 : 0.1;
      const { noses, speeds } = plainDrive(queue, input.params, seconds);
      queue.drive(seconds);
      wasBarred ||= queue.pressures.some((pressure) => pressure > 0);
      expect(Math.max(furthest(noses, queue.noses), furthest(speeds, queue.speeds))).toBeLessThan(1e-5);
      seating.seat(lane);
      seating.rowsOn(lane).forEach((agent, i) => {
        const { bodyLength, scale, character } = agents[agent];
        plainSeat(queue.route.lane, queue.noses[i], bodyLength, scale * fleet.bodies[character].middle, wanted, agent);
      });
    });
    seating.write(placed);
    expect(furthest(placed.positions, wanted.positions)).toBeLessThan(1e-4);
    expect(furthest(placed.orientations, wanted.orientations)).toBeLessThan(1e-6);
    roads.turnOver();
  }
  expect([wasBarred, roads.queues[1].left > 0]).toEqual([true, true]);
});
