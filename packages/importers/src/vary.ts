import { type Mesh, type Model, normalizeNormals } from "@crowdfarm/character";
import { matchesPattern } from "@crowdfarm/common";
import type { Vec3 } from "@crowdfarm/geometry";

/** What makes one character of a file unlike another. */
export interface Variation {
  /** Linear RGB, by patterns over the names of materials. */
  tints?: Record<string, Vec3>;
  /** Weights, by the names of blend shapes. */
  shapes?: Record<string, number>;
}

/** Tints go into the materials' factors, where they multiply textures too. Shapes go into the meshes, and move no more. */
export function vary(model: Model, { tints = {}, shapes = {} }: Variation): Model {
  const weights = (model.skeleton.shapes ?? []).map((name) => (Object.hasOwn(shapes, name) ? shapes[name] : undefined));
  const materials = model.materials.map((material) => {
    const factors = Object.keys(tints).filter((pattern) => matchesPattern(material.name, pattern));
    const color = material.color.map((own, i) => factors.reduce((value, pattern) => value * tints[pattern][i], own));
    return { ...material, color: color as Vec3 };
  });
  return { ...model, materials, lods: model.lods.map((meshes) => meshes.map((mesh) => baked(mesh, weights))) };
}

function baked(mesh: Mesh, weights: (number | undefined)[]): Mesh {
  const { shapes = [], ...rest } = mesh;
  const moving = shapes.filter(({ shape }) => weights[shape] === undefined);
  if (moving.length === shapes.length) return mesh;
  const shaped = (vectors: Float32Array, kind: "offsets" | "normals") =>
    vectors.map((own, i) => shapes.reduce((sum, one) => sum + (weights[one.shape] ?? 0) * (one[kind]?.[i] ?? 0), own));
  return {
    ...rest,
    positions: shaped(mesh.positions, "offsets"),
    normals: normalizeNormals(shaped(mesh.normals, "normals")),
    ...(moving.length > 0 && { shapes: moving }),
  };
}
