import type { Mesh } from "@crowdfarm/character";

export type Influences = Pick<Mesh, "influences" | "joints" | "weights">;

export interface Pull {
  joint: number;
  /** Above 0. */
  weight: number;
}

/** Each vertex's weights sum to 1, in no more slots than the busiest vertex needs. Every vertex must have a pull. */
export function heaviestFirst(count: number, pullsOn: (vertex: number) => Pull[]): Influences {
  let influences = 1;
  for (let vertex = 0; vertex < count; vertex++) influences = Math.max(influences, pullsOn(vertex).length);
  const joints = new Uint16Array(count * influences);
  const weights = new Float32Array(count * influences);
  for (let vertex = 0; vertex < count; vertex++) {
    const pulls = pullsOn(vertex).sort((a, b) => b.weight - a.weight);
    const total = pulls.reduce((sum, { weight }) => sum + weight, 0);
    pulls.forEach(({ joint, weight }, slot) => {
      joints[vertex * influences + slot] = joint;
      weights[vertex * influences + slot] = weight / total;
    });
  }
  return { influences, joints, weights };
}
