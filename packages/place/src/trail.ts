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
/** Metres. A shorter step tells no direction. */
const LEAST_STEP = 0.01;

function orientationOn(tracks: Tracks, agent: number, frame: number): Quat {
  const { orientations: q } = tracks.at(frame);
  return [q[4 * agent], q[4 * agent + 1], q[4 * agent + 2], q[4 * agent + 3]];
}

/** The places that an agent came by to the earliest frame of its track, the latest first. */
function* approachOf(tracks: Tracks, agent: number): Generator<Vec3> {
  const { approaches, born, ids } = tracks.agents;
  if (!approaches || tracks.first >= born[agent]) return;
  const each = approaches.length / ids.length;
  for (let at = agent * each; at < (agent + 1) * each && !Number.isNaN(approaches[at]); at += 3)
    yield vec3At(approaches, at);
}

/** The point some metres back along an agent's path. Before all that is known of that, it came straight. */
function pointBehind(tracks: Tracks, agent: number, frame: number, metres: number): Vec3 {
  const [earliest] = tracks.span(agent);
  let left = metres;
  let point = vec3At(tracks.at(frame).positions, 3 * agent);
  /** Goes back to a place, or as far towards it as is left. Returns whether that was all. */
  function goBack(before: Vec3): boolean {
    const step = Math.hypot(...subtract(point, before));
    point = step > left ? lerpVec3(point, before, left / step) : before;
    left -= step;
    return left < 0;
  }
  for (let at = frame - 1; at >= earliest; at--) if (goBack(vec3At(tracks.at(at).positions, 3 * agent))) return point;
  let backwards = rotated(orientationOn(tracks, agent, earliest), [0, 0, -1]);
  for (const before of approachOf(tracks, agent)) {
    const step = subtract(before, point);
    if (Math.hypot(...step) > LEAST_STEP) backwards = normalize(step);
    if (goBack(before)) return point;
  }
  return addScaled(point, backwards, left);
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
