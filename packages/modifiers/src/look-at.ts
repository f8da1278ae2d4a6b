import { clamp, DEGREES, lastAtOrBefore, lerp, ROTATION, rotateVector, smoothstep } from "@crowdfarm/geometry";
import { Chain, PLACE } from "./chain.ts";
import { jointsOf, type Node, type Setting } from "./node.ts";
import type { ModifierOf } from "./plan.ts";

const FORWARDS = [0, 0, 1];

/** A head gives up on what goes behind it between these angles, so that it never whips from one shoulder to the other. */
const GIVES_UP = [125 * DEGREES, 175 * DEGREES] as const;

/** Turns the face to a point in the world, as far as the limits allow. They count from the way that the agent faces. */
export function lookAt(
  { target, limits, spine, joints: names, lag: lagValue }: ModifierOf<"lookAt">,
  setting: Setting,
): Node {
  const { model } = setting;
  const joints = jointsOf(model, names, ({ spine, neck, head }) => [...spine, neck, head]);
  const head = joints[joints.length - 1];
  const chain = new Chain(model.skeleton, [head], sharesOf(joints, spine));
  const headAt = PLACE * (1 + head);
  const lag = setting.input(lagValue, "lag");
  const frames = Float64Array.from(target, ({ frame }) => frame);
  const points = Float64Array.from(target.flatMap(({ position }) => position));
  const [gaze, towards, face] = [3, 3, 3].map((length) => new Float64Array(length));
  const turn = new Float64Array(4);
  rotateVector(chain.pose(model.skeleton.restPose).places, headAt + ROTATION, FORWARDS, 0, face, 0, -1);

  return (moment, weight, pose) => {
    const { agent, state, scale } = moment;
    const frame = moment.frame - lag(moment);
    const key = lastAtOrBefore(frames, frame);
    const next = Math.min(key + 1, frames.length - 1);
    const t = frames[next] > frames[key] ? clamp((frame - frames[key]) / (frames[next] - frames[key]), 0, 1) : 0;
    for (let axis = 0; axis < 3; axis++) {
      towards[axis] =
        (lerp(points[3 * key + axis], points[3 * next + axis], t) - state.positions[3 * agent + axis]) / scale;
    }
    rotateVector(state.orientations, 4 * agent, towards, 0, towards, 0, -1);
    const { places } = chain.pose(pose);
    for (let axis = 0; axis < 3; axis++) towards[axis] -= places[headAt + axis];
    rotateVector(places, headAt + ROTATION, face, 0, gaze, 0);

    const yaw = yawOf(gaze);
    const wantedYaw = yawOf(towards);
    const interest = weight * (1 - smoothstep(GIVES_UP[0], GIVES_UP[1], Math.abs(wantedYaw)));
    const newYaw = lerp(yaw, clamp(wantedYaw, -limits.yaw * DEGREES, limits.yaw * DEGREES), interest);
    const rise = interest * (clamp(pitchOf(towards), -limits.pitch * DEGREES, limits.pitch * DEGREES) - pitchOf(gaze));
    // Face forwards, tip up, and turn to the new side, which leaves the head's tilt as it was. This is their product.
    const tipped = Math.sin(rise / 2);
    const level = Math.cos(rise / 2);
    turn[0] = -tipped * Math.cos((newYaw + yaw) / 2);
    turn[1] = level * Math.sin((newYaw - yaw) / 2);
    turn[2] = tipped * Math.sin((newYaw + yaw) / 2);
    turn[3] = level * Math.cos((newYaw - yaw) / 2);
    chain.turn(turn, pose);
  };
}

/** The last two joints are the neck and the head. */
function sharesOf(joints: number[], spine: number): Map<number, number> {
  const lower = Math.max(0, joints.length - 2);
  const upper = lower > 0 ? 1 - spine : 1;
  return new Map(joints.map((joint, i) => [joint, i < lower ? spine / lower : upper / (joints.length - lower)]));
}

function yawOf(direction: Float64Array): number {
  return Math.atan2(direction[0], direction[2]);
}

function pitchOf(direction: Float64Array): number {
  return Math.atan2(direction[1], Math.sqrt(direction[0] * direction[0] + direction[2] * direction[2]));
}
