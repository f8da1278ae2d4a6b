import { type Capsule, joinMeshes, type Mesh, type Model, rigidWeights } from "@crowdfarm/character";
import { addScaled, cross, dot, normalize, subtract, type Vec3 } from "@crowdfarm/geometry";
import { anyCapsules } from "@crowdfarm/motion";

const SIDES = 12;
/** On each cap, from its pole to its rim. */
const RINGS = 5;

/** A character's ragdoll, in its first material. */
export function capsuleMesh(model: Model): Mesh {
  return joinMeshes(anyCapsules(model).map(meshOf));
}

function meshOf({ joint, from, to, radius }: Capsule): Mesh {
  const step = subtract(to, from);
  const along: Vec3 = dot(step, step) > 0 ? normalize(step) : [0, 1, 0];
  const x = normalize(cross(along, Math.abs(along[0]) < 0.9 ? [1, 0, 0] : [0, 1, 0]));
  const y = cross(along, x);
  const [positions, normals, indices]: number[][] = [[], [], []];
  for (let ring = 0; ring < 2 * RINGS; ring++) {
    const latitude = (Math.PI / 2) * ((ring < RINGS ? ring : ring - 1) / (RINGS - 1) - 1);
    for (let side = 0; side < SIDES; side++) {
      const angle = (2 * Math.PI * side) / SIDES;
      const outward = addScaled(addScaled([0, 0, 0], x, Math.cos(angle)), y, Math.sin(angle));
      const normal = addScaled(addScaled([0, 0, 0], outward, Math.cos(latitude)), along, Math.sin(latitude));
      normals.push(...normal);
      positions.push(...addScaled(ring < RINGS ? from : to, normal, radius));
      const [here, next] = [side, (side + 1) % SIDES].map((own) => ring * SIDES + own);
      if (ring > 0) indices.push(here - SIDES, next - SIDES, next, here - SIDES, next, here);
    }
  }
  const rigid = rigidWeights(positions.length / 3);
  return {
    material: 0,
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
    ...rigid,
    joints: rigid.joints.fill(joint),
  };
}
