import { makeRandom } from "@crowdfarm/common";
import { heapOf, overlapOf, PlainSpheres, Spheres } from "@crowdfarm/solvers/testing";
import { figure, leastCpuMs } from "./figure.ts";

const SPHERES = 550_000;
/** Steps in which the scattered spheres part, and the metres either way by which a frame's motion then moves each. */
const SETTLING = 10;
const JOSTLE = 0.06;

export function measure() {
  const { centres, radii, step } = heapOf(SPHERES);
  const settled = new Spheres(centres, radii);
  for (let done = 0; done < SETTLING; done++) settled.settle(...step);
  const random = makeRandom(0, "pbd")("jostle");
  const start = settled.centres.map((value, i) => value + JOSTLE * (2 * random(i) - 1));

  const [ours, plain] = [Spheres, PlainSpheres].map((Kind) => {
    const spheres = new Kind(start.slice(), radii);
    const ms = leastCpuMs(() => {
      spheres.centres.set(start);
      spheres.settle(...step);
    });
    return { ms, overlap: overlapOf(spheres.centres, radii).sum };
  });
  return [
    figure({
      ...{ name: "pbd", ours: ours.ms, beside: plain.ms, unit: "ms a step", peer: "plain TypeScript", target: 3 },
      holds: ours.overlap <= 1.05 * plain.overlap,
      details: { spheres: SPHERES, metresOfOverlap: ours.overlap, plainMetresOfOverlap: plain.overlap },
    }),
  ];
}
