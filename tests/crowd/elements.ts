import { openCache } from "@crowdfarm/stages/cache";
import { readBlob } from "../support/run-stages.ts";
import { csv, shot } from "./shots.ts";

export const CHARACTERS = {
  person: { asset: "builtin:human" },
  cube: { asset: "builtin:cube" },
  car: { asset: "builtin:car" },
};

/** One walker, who goes along +X at a metre a second, and is at x = 0 on frame 0. */
export const FILES = {
  "walker.csv": csv("id,frame,x,y,z", [
    [7, 0, 0, 0, 2],
    [7, 2400, 100, 0, 2],
  ]),
};

export function walker(more = {}) {
  return { name: "walker", solver: "particles", characters: ["person"], asset: "walker.csv", scale: 1, ...more };
}

export function standers(count, more = {}) {
  const area = { center: [0, 0, 8], size: [10, 4] };
  return { name: "standers", solver: "stand", characters: ["person"], count, area, ...more };
}

export function placing(placements, more = {}) {
  return { name: "town", solver: "place", elements: ["house"], placements, ...more };
}

export const HOUSE = { name: "walls", box: [12, 10, 6], position: [0, 5, 0] };

export function town(house, placements = [{}], more = {}) {
  const elements = [{ name: "house", frames: "1-40", ...house }];
  return shot({ characters: CHARACTERS, elements, layers: [placing(placements)], ...more });
}

export function lookingFrom(position, lookAt, more = {}) {
  return { resolution: [480, 270], keys: [{ frame: 1, position, lookAt }], ...more };
}

export const EVERYONE = { cull: false, poseErrorPx: 0, lod: false };

/** The agents of a run's placed cache that live on a frame, before any cull, with their attributes. */
export async function crowdOf({ outputs }, layer, frame) {
  const { agents, read } = await openCache(
    { inputs: { crowd: outputs.get(`place/${layer}`) }, read: readBlob },
    "crowd",
  );
  const [, { positions }] = (await read([frame]).next()).value;
  return [...agents.ids.keys()]
    .filter((row) => agents.born[row] <= frame && frame <= agents.dies[row])
    .map((row) => ({
      ...Object.fromEntries(agents.attributes.map(({ name, values }) => [name, values[row]])),
      id: agents.ids[row],
      character: agents.characters[agents.character[row]],
      scale: agents.scale[row],
      tint: [...agents.tint.subarray(3 * row, 3 * row + 3)],
      position: [...positions.subarray(3 * row, 3 * row + 3)],
    }));
}
