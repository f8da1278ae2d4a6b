import { expect } from "vitest";
import { scratchFolder } from "../support/cli.ts";
import { runInto } from "../support/run-stages.ts";

export const GROUND = { name: "ground", box: [200, 0.2, 200], position: [0, -0.1, 0] };

export function fans(more = {}) {
  const area = { center: [0, 0, 0], size: [10, 10] };
  return { name: "fans", solver: "stand", characters: ["person"], clips: ["idle", "cheer"], count: 8, area, ...more };
}

export function runners(more = {}) {
  return { name: "runners", solver: "particles", characters: ["person"], asset: "runners.csv", ...more };
}

export function shot(more = {}) {
  return {
    show: "test",
    shot: "crowd",
    frames: "1-4",
    camera: { resolution: [480, 270], keys: [{ frame: 1, position: [0, 3, 24], lookAt: [0, 1, 0] }] },
    characters: { person: { asset: "builtin:human" } },
    layers: [fans()],
    preview: { frames: false },
    ...more,
  };
}

export function csv(header, rows) {
  return [header, ...rows.map((row) => row.join(","))].join("\n");
}

/** Agents that stand where they are put, with ids from 0. */
export function standing(places) {
  const rows = places.flatMap((place, id) => [0, 100].map((frame) => [id, frame, ...place]));
  return { "runners.csv": csv("id,frame,x,y,z", rows) };
}

export function run(spec, options = {}) {
  return runInto(scratchFolder(), spec, options);
}

/** Matches a list of numbers to so many decimal places. */
export function near(values, digits = 3) {
  return values.map((value) => expect.closeTo(value, digits));
}
