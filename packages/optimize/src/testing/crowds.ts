import { buildHuman } from "@crowdfarm/character";
import { makeRandom } from "@crowdfarm/common";
import { Crowd, makeFrame } from "@crowdfarm/crowd";
import { lookAtRotation, makeTransform, quatFromEuler } from "@crowdfarm/geometry";

export const human = buildHuman();

/** Numbers from 0 to 1, the same on every run. */
export function sequence(purpose) {
  const draw = makeRandom(0, "test")(purpose);
  let count = 0;
  return () => draw(count++);
}

/** On frames 0 to 3 it drifts to the right, and looks at `centre`. */
export function cameraAt(position, centre) {
  const frames = [0, 1, 2, 3];
  const places = frames.map((frame) => [position[0] + 0.05 * frame, position[1], position[2]]);
  return {
    ...{ resolution: [320, 180], aperture: [36, 20.25], apertureOffset: [0, 0], clippingRange: [0.1, 1000] },
    ...{ shutter: [-0.25, 0.25], frames, focalLengths: new Float64Array(4).fill(35) },
    transforms: Float64Array.from(places.flatMap((place) => makeTransform(place, lookAtRotation(place, centre, 0)))),
  };
}

/** Agents that walk and turn within a square on frames 0 to 3. Each plays up to `depth` of the first `clips` clips. */
export function wanderers({ count, side, centre = [0, 0, 0], model = human, depth = 1, clips = 2, modifiers }) {
  const random = sequence("wanderers");
  const column = (Type, value) => Type.from({ length: count }, (_, i) => value(i));
  const agents = {
    ...{ characters: ["one"], ids: column(Float64Array, (i) => i), character: new Uint16Array(count) },
    ...{ scale: column(Float32Array, () => 0.8 + 0.4 * random()), attributes: [], frameAttributes: [] },
    ...{ born: column(Float64Array, () => 0), dies: column(Float64Array, () => 3), stackDepth: depth },
  };
  const states = new Map([0, 1, 2, 3].map((frame) => [frame, makeFrame(agents)]));
  for (let agent = 0; agent < count; agent++) {
    const [x, z, heading] = [side * (random() - 0.5), side * (random() - 0.5), 360 * random()];
    const stack = Array.from({ length: depth }, (_, i) => {
      return [Math.floor(clips * random()), 9 * random(), depth > 1 && agent % (i + 3) === 0 ? 0 : random()];
    });
    for (const [frame, state] of states) {
      state.positions.set([centre[0] + x, centre[1], centre[2] + z + 0.06 * frame], 3 * agent);
      state.orientations.set(quatFromEuler([0, heading + 2 * (agent % 50) * frame, 0]), 4 * agent);
      stack.forEach(([clip, time, weight], i) => {
        const at = depth * agent + i;
        [state.clips[at], state.times[at], state.weights[at]] = [clip, time + frame / 24, weight];
      });
    }
  }
  return new Crowd(agents, [model], states, 0, modifiers && [modifiers]);
}
