export interface NodePlacement {
  /** `node3`, for the fourth in the file, where it has none. Names may repeat. */
  name: string;
  /** The name of its mesh, if it has one: `mesh3` where that has none. */
  mesh?: string;
  hasChildren: boolean;
  /** Its number among its node's GPU instances or its point instancer's, which stand in place of the node. */
  instance?: number;
  /** Where a point instancer gives ids. */
  id?: number;
  /** From its space to the world's, at rest: `AFFINE` floats. It may mirror, or scale unevenly. */
  matrix: Float64Array;
}
