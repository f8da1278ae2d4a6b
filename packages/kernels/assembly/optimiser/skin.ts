import { add, all, mul } from "../lib/lanes";
import { shapeWeight } from "./poses";
import { dot3, get, MATRIX, put, spread, turn } from "./vectors";

/** The arrays of a mesh of the character package. One that it lacks is at 0. */
/** @unmanaged */
export class Mesh {
  vertices: usize;
  triangles: usize;
  influences: usize;
  positions: usize;
  normals: usize;
  uvs: usize;
  colors: usize;
  indices: usize;
  joints: usize;
  weights: usize;
  shapeCount: usize;
  /** Three numbers a shape: its index in the skeleton, and where its offsets and those of its normals are. */
  shapes: usize;
}

/** From the bind pose to `pose`, whose `matrices` are known. The weights of the blend shapes follow the last. */
export function skinningMatrices(
  pose: usize,
  matrices: usize,
  inverseBinds: usize,
  joints: i32,
  shapes: i32,
  out: usize,
): void {
  for (let left = joints; left > 0; left--, matrices += MATRIX, inverseBinds += 48, out += MATRIX) {
    put(out, turn(matrices, inverseBinds));
    put(out + 16, turn(matrices, inverseBinds + 12));
    put(out + 32, turn(matrices, inverseBinds + 24));
    put(out + 48, add(get(matrices + 48), turn(matrices, inverseBinds + 36)));
  }
  for (let shape = 0; shape < shapes; shape++) store<f32>(out + 4 * usize(shape), shapeWeight(pose, joints, shape));
}

/** Linear blend skinning, to a vector a vertex. Normals are right only where joints scale evenly. */
export function skinMesh(address: usize, skinning: usize, joints: usize, isNormals: bool, out: usize): void {
  const mesh = changetype<Mesh>(address);
  const end = out + 16 * mesh.vertices;
  let from = isNormals ? mesh.normals : mesh.positions;
  let stride: usize = 12;
  for (let shape = mesh.shapes; shape < mesh.shapes + 12 * mesh.shapeCount; shape += 12) {
    const weight = load<f32>(skinning + joints * MATRIX + 4 * load<u32>(shape));
    let offset = usize(load<u32>(shape + (isNormals ? 8 : 4)));
    if (weight === 0 || offset === 0) continue;
    for (let at = out; at < end; at += 16, from += stride, offset += 12) {
      put(at, add(get(from), mul(all(weight), get(offset))));
    }
    from = out;
    stride = 16;
  }

  const moves = all(isNormals ? 0 : 1);
  const slots = 4 * mesh.influences;
  let joint = mesh.joints;
  let weight = mesh.weights;
  for (let at = out; at < end; at += 16, from += stride) {
    const x = spread(from);
    const y = spread(from + 4);
    const z = spread(from + 8);
    let sum = all(0);
    for (const last = weight + slots; weight < last; weight += 4, joint += 2) {
      if (load<u32>(weight) === 0) continue;
      const m = skinning + MATRIX * usize(load<u16>(joint));
      const moved = add(dot3(get(m), x, get(m + 16), y, get(m + 32), z), mul(moves, get(m + 48)));
      sum = add(sum, mul(spread(weight), moved));
    }
    put(at, sum);
  }
}
