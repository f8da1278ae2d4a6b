import { DEGREES, type Vec3 } from "@crowdfarm/geometry";

/** Tentacles 0 to 4 are on the left (+X) from front to back, and 5 to 9 on the right. */
const TENTACLES = 10;
const PER_SIDE = TENTACLES / 2;
/** The steps in a tentacle's chain, which has one more joint. */
export const LINKS = 58;
export const TAIL_JOINTS = 8;
export const TAIL_STEP = 0.075;
const BODY_HEIGHT = 0.34;

export interface Bone {
  name: string;
  parent?: string;
  /** From its parent. */
  offset: Vec3;
}

export const tailJoint = (i: number) => `Tail${i}`;

function tentacleJoint(tentacle: number, link: number): string {
  return link === LINKS ? `Tentacle${tentacle}Tip` : `Tentacle${tentacle}_${String(link).padStart(2, "0")}`;
}

/** The joints that come before the tentacles'. */
export const TRUNK: Bone[] = [
  { name: "Body", offset: [0, BODY_HEIGHT, 0] },
  { name: "Head", parent: "Body", offset: [0, 0.02, 0.27] },
  { name: "LeftMandible", parent: "Head", offset: [0.06, -0.04, 0.13] },
  { name: "RightMandible", parent: "Head", offset: [-0.06, -0.04, 0.13] },
  ...Array.from({ length: TAIL_JOINTS }, (_, i): Bone => {
    if (i === 0) return { name: tailJoint(0), parent: "Body", offset: [0, 0.03, -0.22] };
    return { name: tailJoint(i), parent: tailJoint(i - 1), offset: [0, 0, -TAIL_STEP] };
  }),
];

export function jointIndex(tentacle: number, link: number): number {
  return TRUNK.length + tentacle * (LINKS + 1) + link;
}

const ALL = [
  ...TRUNK,
  ...Array.from({ length: TENTACLES * (LINKS + 1) }, (_, i) => {
    const [tentacle, link] = [Math.floor(i / (LINKS + 1)), i % (LINKS + 1)];
    return { name: tentacleJoint(tentacle, link), parent: link === 0 ? "Body" : tentacleJoint(tentacle, link - 1) };
  }),
];

export const CRAWLER_JOINTS = ALL.map(({ name }) => name);
export const CRAWLER_PARENTS = ALL.map(({ parent = "" }, joint) => CRAWLER_JOINTS.lastIndexOf(parent, joint));

/** From front to back: where along the body each is set, its bearing from +Z in degrees, and how far out it stands. */
const SOCKETS = [
  { z: 0.17, bearing: 27, reach: 0.62 },
  { z: 0.09, bearing: 60, reach: 0.6 },
  { z: 0, bearing: 90, reach: 0.63 },
  { z: -0.08, bearing: 119, reach: 0.6 },
  { z: -0.16, bearing: 149, reach: 0.62 },
];

export interface Limb {
  /** 1 on the left, and -1 on the right. */
  side: number;
  /** From 0 at the front. */
  row: number;
  /** In the body's space: where it starts, and the level direction in which it leaves. */
  socket: Vec3;
  outward: Vec3;
  /** Where its tip rests on the ground. */
  home: Vec3;
}

export const LIMBS = Array.from({ length: TENTACLES }, (_, tentacle): Limb => {
  const [side, row] = [tentacle < PER_SIDE ? 1 : -1, tentacle % PER_SIDE];
  const { z, bearing, reach } = SOCKETS[row];
  const outward: Vec3 = [side * Math.sin(bearing * DEGREES), 0, Math.cos(bearing * DEGREES)];
  const socket: Vec3 = [side * (0.115 - 0.2 * Math.abs(z)), -0.02, z];
  return { side, row, socket, outward, home: [socket[0] + reach * outward[0], 0, z + reach * outward[2]] };
});
