import { quote } from "@crowdfarm/common";
import { normalizeQuat, ROTATION, SCALE } from "@crowdfarm/geometry";
import type { Accessor } from "@gltf-transform/core";
import { fileFault } from "../faults.ts";
import { type Animation, type Channel, SHAPE, uniqueNames } from "../scene.ts";
import { keyedRange, type Track } from "../track.ts";
import { floatsOf, type Gltf } from "./document.ts";
import type { Morphs } from "./morphs.ts";

const NODE_PROPERTIES = new Map([
  ["translation", { offset: 0, width: 3 }],
  ["rotation", { offset: ROTATION, width: 4 }],
  ["scale", { offset: SCALE, width: 3 }],
]);

interface Sampler {
  input: Accessor;
  output: Accessor;
  interpolation: Track["interpolation"];
}

/** `fovTracks` is by the index of the camera in the file. */
export function readAnimations(gltf: Gltf, morphs: Morphs): { animations: Animation[]; fovTracks: Map<number, Track> } {
  const placeOf = new Map(gltf.order.map((node, place) => [node, place]));
  const sources = gltf.json.animations;
  const accessors = gltf.document.getRoot().listAccessors();
  const names = uniqueNames(sources.map((source, i) => source.name || `clip${i}`));
  const nodes = gltf.document.getRoot().listNodes();
  const fovTracks = new Map<number, Track>();

  const animations = sources.map((source, i): Animation => {
    const name = names[i];
    const samplers = source.samplers.map(
      ({ input, output, interpolation = "LINEAR" }): Sampler => ({
        input: accessors[input],
        output: accessors[output],
        interpolation,
      }),
    );
    const channels: Channel[] = [];
    const tracks: Track[] = [];
    for (const { sampler, target } of source.channels) {
      const read = (width: number) => {
        tracks.push(readTrack(gltf, samplers[sampler], width, `animation ${quote(name)}`));
        return tracks[tracks.length - 1];
      };
      const pointer = target.extensions?.KHR_animation_pointer?.pointer ?? `/nodes/${target.node}/${target.path}`;
      const [, list, index, ...path] = pointer.split("/");
      const property = NODE_PROPERTIES.get(path.join("/"));
      const node = list === "nodes" ? placeOf.get(Number(index)) : undefined;
      if (property && node !== undefined) {
        channels.push({ node, offset: property.offset, track: read(property.width) });
      } else if (list === "cameras" && path.join("/") === "perspective/yfov") {
        if (!fovTracks.has(Number(index))) fovTracks.set(Number(index), read(1));
      } else if (path[0] === "weights") {
        const targets = morphs.of.get(nodes[Number(index)]) ?? [];
        const whole =
          targets.length > 0 &&
          path.length === 1 &&
          readTrack(gltf, samplers[sampler], 1, `animation ${quote(name)}`, targets.length);
        if (whole) tracks.push(whole);
        else if (targets.length > 0) gltf.warnings.add(`The animation of ${quote(pointer)} is not read.`);
        for (const [at, { shape, weight }] of whole ? targets.entries() : []) {
          channels.push({ node: SHAPE, offset: shape, track: weightTrack(whole as Track, at, targets.length, weight) });
        }
      } else {
        gltf.warnings.add(`The animation of ${quote(pointer)} is not read.`);
      }
    }
    const [start, end] = keyedRange(tracks) ?? [0, 0];
    return { name, start, end, channels };
  });
  return { animations, fovTracks };
}

/** One target's part of a track that holds the weights of `count`, less the weight that its mesh was read with. */
function weightTrack(track: Track, target: number, count: number, usual: number): Track {
  const isTangent = (i: number) => track.interpolation === "CUBICSPLINE" && i % 3 !== 1;
  const own = track.values.filter((_, i) => i % count === target);
  return { ...track, values: own.map((value, i) => (isTangent(i) ? value : value - usual)) };
}

function readTrack(gltf: Gltf, sampler: Sampler, width: number, label: string, targets = 1): Track {
  const { input, output, interpolation } = sampler;
  const valuesPerKey = interpolation === "CUBICSPLINE" ? 3 : 1;
  if (!input.getCount() || output.getCount() !== input.getCount() * valuesPerKey * targets) {
    throw fileFault(gltf.file, `${label} has a channel whose values do not match its keys. Export it again.`);
  }
  const times = floatsOf(gltf, input, 1, label);
  if (times.some((time, key) => key > 0 && time < times[key - 1])) {
    throw fileFault(gltf.file, `${label} has keys that go back in time. Export it again.`);
  }
  const values = floatsOf(gltf, output, width, label);
  if (width === 4 && valuesPerKey === 1) for (let at = 0; at < values.length; at += 4) normalizeQuat(values, at);
  return { times, values, width, interpolation };
}
