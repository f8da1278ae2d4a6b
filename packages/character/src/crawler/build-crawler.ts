import { AFFINE, hexToLinear, invertAffine, transformPoint, type Vec3 } from "@crowdfarm/geometry";
import { combineByMaterial, transformMesh } from "../mesh.ts";
import { type Capsule, type Material, type Mesh, type Model, makeMaterial, type Skeleton } from "../model.ts";
import { jointMatrices } from "../pose.ts";
import { solidsMesh } from "../props/design.ts";
import { crawlerClips } from "./clips.ts";
import { type Part, SURFACES, tailRadius, tentacleParts, tentacleRadius, trunkParts } from "./parts.ts";
import { poseOf } from "./posture.ts";
import { CRAWLER_JOINTS, CRAWLER_PARENTS, jointIndex, LIMBS, LINKS, tailJoint } from "./skeleton.ts";

/** The shell is near white, so that an agent's tint is its colour. */
const LOOKS: Record<(typeof SURFACES)[number], Partial<Material>> = {
  shell: { color: hexToLinear("#f5f5f5"), roughness: 0.35, tinted: true },
  frame: { color: hexToLinear("#4a4e57"), roughness: 0.4 },
  steel: { color: hexToLinear("#c3c8cf"), roughness: 0.25 },
  glow: { color: hexToLinear("#35d8ff"), emissive: hexToLinear("#25b8e8") },
};
const PALETTE = ["#8d99a6", "#6f7f8f", "#a39a8a", "#b0693a"];
const CREASE_DEGREES = 50;

/** The links at which a tentacle's capsules start and end. */
const CAPSULE_LINKS = [0, 19, 38, LINKS];

const jointOf = (name: string) => CRAWLER_JOINTS.indexOf(name);

export function buildCrawler(): Model {
  const skeleton: Skeleton = {
    joints: [...CRAWLER_JOINTS],
    parents: Int32Array.from(CRAWLER_PARENTS),
    restPose: poseOf({}),
    inverseBinds: new Float32Array(CRAWLER_JOINTS.length * AFFINE),
    stretchy: Uint8Array.from(CRAWLER_JOINTS, (name) => (name.startsWith("Tentacle") ? 1 : 0)),
  };
  const binds = new Float64Array(skeleton.inverseBinds.length);
  jointMatrices(skeleton, skeleton.restPose, binds);
  for (let at = 0; at < binds.length; at += AFFINE) invertAffine(binds, at, skeleton.inverseBinds, at);
  return {
    skeleton,
    clips: crawlerClips(),
    lods: lodsOf(binds),
    materials: SURFACES.map((name) => makeMaterial(name, { tinted: false, ...LOOKS[name] })),
    textures: [],
    palette: PALETTE.map(hexToLinear),
    capsules: capsulesOf(binds),
  };
}

function lodsOf(binds: Float64Array): Mesh[][] {
  const meshOf = ([, surface, ...solids]: Part<unknown>) =>
    solidsMesh([[0, solids.flat()]], SURFACES.indexOf(surface), CREASE_DEGREES);
  const bound = (mesh: Mesh, joint: number): Mesh => ({
    ...transformMesh(mesh, binds.subarray(joint * AFFINE)),
    joints: mesh.joints.map(() => joint),
  });
  const tentacle = tentacleParts();
  return trunkParts().map((trunk, level) =>
    combineByMaterial([
      ...trunk.map((part) => bound(meshOf(part), jointOf(part[0]))),
      ...tentacle[level].flatMap((part) => {
        const mesh = meshOf(part);
        return LIMBS.map((_, limb) => bound(mesh, jointIndex(limb, part[0])));
      }),
    ]),
  );
}

/** Each starts at the joint that carries it, but for the body's, and none reaches below the ground. */
function capsulesOf(binds: Float64Array): Capsule[] {
  const at = (joint: number, point: Vec3 = [0, 0, 0]) => transformPoint(binds, joint * AFFINE, point);
  const [body, head] = ["Body", "Head"].map(jointOf);
  const tail = (from: number, to: number): Capsule => {
    const joint = jointOf(tailJoint(from));
    return { joint, from: at(joint), to: at(jointOf(tailJoint(to))), radius: tailRadius((from + to) / 2) };
  };
  const tentacles = LIMBS.flatMap((_, limb) =>
    CAPSULE_LINKS.slice(1).map((end, i): Capsule => {
      const joint = jointIndex(limb, CAPSULE_LINKS[i]);
      const radius = 1.15 * tentacleRadius((CAPSULE_LINKS[i] + end) / 2);
      return {
        joint,
        from: at(joint),
        to: at(jointIndex(limb, end), [0, end === LINKS ? -1.1 * radius : 0, 0]),
        radius,
      };
    }),
  );
  return [
    { joint: body, from: at(body, [0, 0.025, -0.11]), to: at(body, [0, 0.025, 0.11]), radius: 0.135 },
    { joint: head, from: at(head, [0, 0, 0.04]), to: at(head, [0, -0.01, 0.14]), radius: 0.08 },
    tail(0, 4),
    tail(4, 7),
    ...tentacles,
  ];
}
