import type { ModelSummary } from "./summary.ts";

// Written out so that planning builds no model. A test holds them to the models.

interface Facts {
  size: ModelSummary["size"];
  /** By material. */
  triangles: Record<string, number>;
  /** Each joint but the root, with the one above it. */
  joints?: Record<string, string>;
  /** Seconds, and metres a second. */
  clips?: Record<string, [duration: number, speed?: number]>;
}

const BODY = { body: "root" };

function onWheels(radius: number, seats = 0): Pick<Facts, "joints" | "clips"> {
  const wheels = ["FrontLeft", "FrontRight", "RearLeft", "RearRight"].map((corner) => [`wheel${corner}`, "root"]);
  const seated = Array.from({ length: seats }, (_, i) => [`seat${i + 1}`, "body"]);
  const [turns, speed] = [8, 10];
  return {
    joints: { ...BODY, ...Object.fromEntries([...wheels, ...seated]) },
    clips: { drive: [(turns * 2 * Math.PI * radius) / speed, speed] },
  };
}

const PROPS: Record<string, Facts> = {
  car: {
    size: [1.98, 1.75, 4.25],
    triangles: { paint: 268, trim: 520, metal: 104, white: 12, seat: 96, glass: 8, window: 0, lamp: 24, tailLamp: 24 },
    ...onWheels(0.35, 4),
  },
  bus: {
    size: [2.84, 3.18, 11.16],
    triangles: {
      paint: 60,
      trim: 688,
      metal: 56,
      white: 96,
      accent: 12,
      seat: 360,
      glass: 8,
      window: 48,
      lamp: 24,
      tailLamp: 24,
    },
    ...onWheels(0.5, 15),
  },
  truck: {
    size: [2.72, 3.3, 7.5],
    triangles: { paint: 84, trim: 490, metal: 104, white: 28, window: 6, lamp: 24, tailLamp: 24 },
    ...onWheels(0.48),
  },
  trailer: {
    size: [2.42, 3.3, 6.01],
    triangles: { paint: 12, trim: 456, metal: 80, white: 28, tailLamp: 24 },
    ...onWheels(0.48),
  },
  drone: {
    size: [3, 1.5, 3.02],
    triangles: { paint: 76, trim: 136, metal: 144, white: 284, accent: 12, window: 2, lamp: 64, tailLamp: 12 },
    joints: BODY,
  },
  barge: {
    size: [5.7, 2.96, 8.02],
    triangles: { paint: 44, trim: 150, metal: 284, white: 332, accent: 12, window: 14, lamp: 64, tailLamp: 24 },
    joints: BODY,
  },
  bird: {
    size: [0.8, 0.12, 0.43],
    triangles: { paint: 144, trim: 24, accent: 6 },
    joints: { ...BODY, wingLeft: "body", wingTipLeft: "wingLeft", wingRight: "body", wingTipRight: "wingRight" },
    clips: { fly: [0.4], glide: [2] },
  },
  bubble: { size: [0.5, 0.45, 0.5], triangles: { paint: 446, trim: 72 } },
  sign: { size: [3, 1.5, 0.12], triangles: { paint: 4, trim: 12, white: 48, accent: 36 } },
  cube: { size: [1, 1, 1], triangles: { paint: 60 } },
  cup: { size: [0.09, 0.14, 0.09], triangles: { paint: 60, trim: 124, white: 60 } },
  umbrella: { size: [1.04, 1, 1.04], triangles: { paint: 64, trim: 64, metal: 20 } },
};

export const propSummaries = Object.entries(PROPS).map(
  ([name, { size, triangles, joints = {}, clips = {} }]): ModelSummary => {
    const names = ["root", ...Object.keys(joints)];
    return {
      kind: "model",
      file: `builtin:${name}`,
      format: "builtin",
      skinned: false,
      joints: names,
      parents: names.map((joint) => names.indexOf(joints[joint])),
      clips: Object.entries(clips).map(([name, [duration, speed = 0]]) => ({
        name,
        start: 0,
        duration,
        speed,
        movesMeshes: true,
      })),
      meshes: Object.entries(triangles).map(([name, count]) => ({ names: [name], triangles: count })),
      materials: Object.keys(triangles),
      cameras: [],
      size,
      units: "metres",
      warnings: [],
    };
  },
);
