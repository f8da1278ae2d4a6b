import type { Tracks } from "@crowdfarm/crowd";
import {
  addScaled,
  cross,
  dot,
  lerpVec3,
  normalize,
  type Quat,
  quatFromAxes,
  rotated,
  subtract,
  type Vec3,
  vec3At,
} from "@crowdfarm/geometry";

/** A follower rests on the path at two points, this share of its length before and behind its middle. */
const AXLE = 0.3;

function orientationOn(tracks: Tracks, agent: number, frame: number): Quat {
  const { orientations: q } = tracks.at(frame);
  return [q[4 * agent], q[4 * agent + 1], q[4 * agent + 2], q[4 * agent + 3]];
}

/** The point some metres back along an agent's path. Before its first frame, it came straight. */
function pointBehind(tracks: Tracks, agent: number, frame: number, metres: number): Vec3 {
  const [earliest] = tracks.span(agent);
  let [left, at] = [metres, frame];
  let point = vec3At(tracks.at(at).positions, 3 * agent);
  for (; at > earliest; at--) {
    const before = vec3At(tracks.at(at - 1).positions, 3 * agent);
    const step = Math.hypot(...subtract(point, before));
    if (step > left) return lerpVec3(point, before, left / step);
    left -= step;
    point = before;
  }
  return addScaled(point, rotated(orientationOn(tracks, agent, at), [0, 0, 1]), -left);
}

/** Where something of a length is that follows an agent's path, relative to the agent: a position, then a rotation. */
export function trailing(tracks: Tracks, agent: number, frame: number, metres: number, length: number): number[] {
  const reach = Math.min(metres, AXLE * length);
  const [front, back] = [-reach, reach].map((more) => pointBehind(tracks, agent, frame, metres + more));
  const [x, y, z, w] = orientationOn(tracks, agent, frame);
  const toAgent = (direction: Vec3) => rotated([-x, -y, -z, w], direction);
  const middle = toAgent(subtract(lerpVec3(front, back, 0.5), vec3At(tracks.at(frame).positions, 3 * agent)));

  // It banks as its leader does.
  const forwards = normalize(toAgent(subtract(front, back)));
  const left = normalize(cross([0, 1, 0], forwards));
  return [...middle, ...(dot(left, left) > 0.5 ? quatFromAxes(left, cross(forwards, left), forwards) : [0, 0, 0, 1])];
}
