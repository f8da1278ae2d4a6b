// The package's main entry imports files without their endings, which Node refuses. Its bundle has no types.
declare module "quickhull3d/dist/quickhull3d.js" {
  /** Each face's corners, counter-clockwise as seen from outside. */
  export default function quickhull(points: number[][], options?: { skipTriangulation?: boolean }): number[][];
}
