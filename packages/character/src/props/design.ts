import { cross, hexToLinear, identityAffine, makeTransform, type Quat, subtract, type Vec3 } from "@crowdfarm/geometry";
import { type Clip, type Gait, type Material, type Mesh, type Model, makeMaterial } from "../model.ts";
import { withNormals } from "../normals.ts";
import { fan, type Solid } from "./solids.ts";

const color = hexToLinear;

/** The paint is near white, so that an agent's tint is its colour. */
const SURFACES = {
  paint: { color: color("#f5f5f5"), roughness: 0.4, tinted: true },
  trim: { color: color("#2b2d33") },
  metal: { color: color("#b4b9c0"), roughness: 0.35 },
  white: { color: color("#f0eee8"), roughness: 0.6 },
  accent: { color: color("#f2a71b"), roughness: 0.6 },
  seat: { color: color("#8a6a52") },
  glass: { color: color("#7fa6bd"), roughness: 0.05, opacity: 0.3, alphaMode: "blend", doubleSided: true },
  window: { color: color("#34495a"), roughness: 0.1 },
  lamp: { color: color("#fff6d8"), emissive: color("#b0a580") },
  tailLamp: { color: color("#d0201a"), emissive: color("#70100c") },
} satisfies Record<string, Partial<Material>>;

type Surface = keyof typeof SURFACES;

/** Solids of one material that move with one joint. */
export type Part = [joint: string, surface: Surface, ...solids: Solid[]];

export interface Joint {
  name: string;
  /** By default the root. */
  parent?: string;
  /** In the model's space. At rest no joint is turned. */
  place: Vec3;
}

interface Motion {
  name: string;
  seconds: number;
  /** Between its keys, which are evenly spaced. */
  steps: number;
  /** By joint, for those that turn. `phase` runs from 0 to 1. */
  turns(phase: number): Record<string, Quat>;
  gait?: Gait;
}

/** A rigid prop, in metres. It has a joint `root` at its origin besides those that it lists. */
export interface Design {
  joints?: Joint[];
  /** Finest first. */
  levels: Part[][];
  motions?: Motion[];
  /** As `#rrggbb`. */
  palette: string[];
  /** Degrees. An edge that bends by less is smooth. By default wheels are, and bevels are not. */
  crease?: number;
}

export function modelOf({ joints: own = [], levels, motions = [], palette, crease = 32 }: Design): Model {
  const joints: Joint[] = [{ name: "root", place: [0, 0, 0] }, ...own];
  const names = joints.map(({ name }) => name);
  const parents = Int32Array.from(joints, ({ parent = "root" }, i) => (i === 0 ? -1 : names.indexOf(parent)));
  const poseOf = (turns: Record<string, Quat>) =>
    joints.flatMap(({ name, place }, i) =>
      makeTransform(subtract(place, joints[parents[i]]?.place ?? [0, 0, 0]), turns[name]),
    );
  const inverseBinds = joints.flatMap(({ place }) => [
    ...identityAffine().subarray(0, 9),
    ...subtract([0, 0, 0], place),
  ]);
  const clips = motions.map(({ name, seconds, steps, turns, gait }): Clip => {
    const phases = Array.from({ length: steps + 1 }, (_, key) => key / steps);
    const times = Float32Array.from(phases, (phase) => phase * seconds);
    const poses = Float32Array.from(phases.flatMap((phase) => poseOf(turns(phase))));
    return { name, duration: Math.fround(seconds), times, poses, ...(gait && { gait }) };
  });
  const used = (Object.keys(SURFACES) as Surface[]).filter((name) => levels.flat().some((part) => part[1] === name));
  return {
    skeleton: {
      joints: names,
      parents,
      restPose: Float32Array.from(poseOf({})),
      inverseBinds: Float32Array.from(inverseBinds),
    },
    clips,
    lods: levels.map((parts) =>
      used.flatMap((surface, material) => {
        const painted = parts.filter(([, own, ...solids]) => own === surface && solids.flat().length > 0);
        const solids = painted.map(([joint, , ...own]): [number, Solid] => [names.indexOf(joint), own.flat()]);
        return painted.length > 0 ? solidsMesh(solids, material, crease) : [];
      }),
    ),
    materials: used.map((name) => makeMaterial(name, { tinted: false, ...SURFACES[name] })),
    textures: [],
    palette: palette.map(hexToLinear),
  };
}

export function solidsMesh(solids: [joint: number, solid: Solid][], material: number, crease: number): Mesh {
  const hasArea = ([a, b, c]: Vec3[]) => Math.hypot(...cross(subtract(b, a), subtract(c, a))) > 1e-10;
  const corners = solids.flatMap(([joint, solid]) => {
    const points = solid.flatMap(fan).filter(hasArea).flat();
    return points.map((point) => ({ point, joint }));
  });
  const mesh = {
    material,
    // To a micrometre, so that the points of a closed end are one.
    positions: Float32Array.from(corners.flatMap(({ point }) => point.map((value) => Math.round(value * 1e6) / 1e6))),
    indices: Uint32Array.from(corners.keys()),
    influences: 1,
    joints: Uint16Array.from(corners, ({ joint }) => joint),
    weights: new Float32Array(corners.length).fill(1),
  };
  return withNormals(mesh, crease);
}
