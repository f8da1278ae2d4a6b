import { heaviestJoint, type Model, skinningMatrices, skinPositions, vertexCount } from "@crowdfarm/character";
import { type Vec3, vec3At } from "@crowdfarm/geometry";

/** The vertices of the rest pose, by which of some joints carries them. Any other joint counts as the one above it. */
export function fleshOf({ skeleton, lods }: Model, joints: number[]): Map<number, Vec3[]> {
  const flesh = new Map<number, Vec3[]>(joints.map((joint) => [joint, []]));
  const owners: (Vec3[] | undefined)[] = [];
  for (const [joint, parent] of skeleton.parents.entries()) owners.push(flesh.get(joint) ?? owners[parent]);
  const skinning = skinningMatrices(skeleton, skeleton.restPose);
  for (const mesh of lods[0]) {
    const points = skinPositions(mesh, skinning);
    for (let vertex = 0; vertex < vertexCount(mesh); vertex++) {
      owners[heaviestJoint(mesh, vertex)]?.push(vec3At(points, vertex * 3));
    }
  }
  return flesh;
}
