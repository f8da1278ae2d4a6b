import { InputError, quote } from "@crowdfarm/common";
import type { SetPiece } from "@crowdfarm/crowd";
import type { Camera } from "@crowdfarm/geometry";
import { type CullLayer, Sight } from "@crowdfarm/optimize";
import type { Element, Part } from "./blueprint.ts";
import { Expansion, type Setting } from "./expand.ts";
import { Extents } from "./extents.ts";
import type { Placements } from "./placements.ts";
import { qualifiedName } from "./plan.ts";
import type { Population } from "./population.ts";

export interface PlacedLayer extends Omit<Setting, "extents" | "sight"> {
  /** Those that `placements` count within come first. */
  elements: Element[];
  /** A layer has one or the other. */
  placements?: Placements;
  own?: Part;
  camera: Camera;
  /** Simulated frame = the shot's frame + this. */
  timeOffset: number;
  cull: CullLayer["cull"];
  /** The shot's own, which may hide placements. */
  set: SetPiece[];
}

/** Where an element's set stands. */
export interface PlacedSet {
  element: number;
  transform: number[];
  couldShow: boolean;
}

/** Settles who is in a layer: the agents of the placements that the camera could see, and all that is spawned. */
export function expandLayer(layer: PlacedLayer): { population: Population; sets: PlacedSet[] } {
  const { elements, placements, own, camera, cull } = layer;
  const extents = new Extents(layer.models);
  const list = placements?.list ?? [];
  const pieces = list.flatMap(({ element, transform }) => elements[element].set.map((piece) => piece.under(transform)));
  const frames = layer.frames.map((frame) => frame - layer.timeOffset);
  const sight = new Sight(camera, frames, cull, [...layer.set, ...pieces]);

  if (own) checkPlayed(own, own.name, layer.warn);
  for (const { name, parts } of elements)
    for (const part of parts) checkPlayed(part, qualifiedName(name, part.name), layer.warn);
  const expansion = new Expansion({ ...layer, extents, sight });
  if (own) expansion.keep(own);
  list.forEach(({ element, id, transform, start }, index) => {
    checkStart(elements[element], id, start, layer.range);
    expansion.place(elements[element], index, id, transform, start);
  });
  expansion.spawn();
  const { population } = expansion;
  const sets = population.sets.map(({ element, transform }) => ({
    element: elements.indexOf(element),
    transform,
    couldShow: sight.couldShow(extents.setBounds(element), transform),
  }));
  return { population, sets };
}

function checkPlayed({ spawns, cast, recording }: Part, name: string, warn: Setting["warn"]): void {
  spawns.forEach(({ carriers }, i) => {
    const wanted = cast.map(({ character }) => carriers?.get(character));
    if (wanted.some(Boolean) && !wanted.some((clips, own) => clips?.some((clip) => recording.played[own].has(clip))))
      warn(`spawn[${i}] of ${quote(name)} makes nothing, since no agent plays a clip of its "with"`);
  });
}

function checkStart({ name, frames, parts }: Element, id: number, start: number | undefined, range: Setting["range"]) {
  const latest = frames[1] - (range[1] - range[0]);
  if (start === undefined || parts.length === 0 || (start >= frames[0] && start <= latest)) return;
  throw new InputError(
    `the placement ${id} starts on frame ${start} of ${quote(name)}, which can start from ${frames[0]} to ${latest}. Give the element more frames`,
  );
}
