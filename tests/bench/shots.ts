import path from "node:path";
import { root, shared } from "../support/needs.ts";
import { figure } from "./figure.ts";
import { readShot, summaryOf, withEmptyHome } from "./run-shot.ts";

const example = (name) => path.join(root, "examples", name, "shot.yaml");

/** Each with the seconds, and the megabytes in any one job, that it aims for. */
const SHOTS = {
  courtyard: [shared("shots/courtyard.yaml"), 20, 1024],
  stadium: [example("stadium"), 60, 1536],
  city: [example("city"), 180, 3072],
  giant: [example("giant"), 360, 4096],
};

export async function measure(names) {
  const figures = [];
  for (const name of names) {
    const [file, mostSeconds, mostMb] = SHOTS[name];
    const { seconds, ...details } = await withEmptyHome((run) => summaryOf(run(readShot(file))));
    figures.push(
      figure({
        ...{ name, ours: seconds, beside: mostSeconds, unit: "s", peer: "the aim", target: 1 },
        ...{ holds: details.peakMb <= mostMb, details: { ...details, mostMb } },
      }),
    );
  }
  return figures;
}
