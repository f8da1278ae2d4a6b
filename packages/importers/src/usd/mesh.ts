import {
  firstEqual,
  type Mesh,
  normalizeNormals,
  pickRows,
  rigidWeights,
  weld,
  withNormals,
} from "@crowdfarm/character";
import { groupBy, quote } from "@crowdfarm/common";
import type { PointShape } from "./deformation.ts";
import type { Look, Looks } from "./looks.ts";
import type { Polygons } from "./polygons.ts";
import type { Prim } from "./prim.ts";
import { numericPrimvar } from "./primvar.ts";
import type { Skin } from "./skin.ts";
import { moveUvs } from "./texture-input.ts";

/** What is known of a prim's points, beside where they are. */
export interface Deformers {
  skin?: Skin;
  shapes: PointShape[];
}

/** A mesh for each material that a prim or its subsets wear, in the prim's own space. */
export async function readMeshes(prim: Prim, polygons: Polygons, deformers: Deformers, looks: Looks): Promise<Mesh[]> {
  const { triangles, cornerFaces, counts } = polygons;
  const wearers = new Array<Prim>(counts.faces).fill(prim);
  for (const subset of prim.children) {
    const isOfFaces = subset.type === "GeomSubset" && (subset.word("elementType") ?? "face") === "face";
    if (!isOfFaces || !subset.isActive || !subset.propertyNames.some((name) => name.startsWith("material:binding")))
      continue;
    for (const face of subset.numbers("indices", 1) ?? []) if (wearers[face]) wearers[face] = subset;
  }
  const starts = Array.from({ length: triangles.length / 3 }, (_, triangle) => 3 * triangle);
  const meshes: Mesh[] = [];
  for (const [wearer, own] of groupBy(starts, (at) => wearers[cornerFaces[triangles[at]]])) {
    const corners = new Uint32Array(3 * own.length).map((_, i) => triangles[own[Math.floor(i / 3)] + (i % 3)]);
    meshes.push(meshOf(prim, polygons, corners, deformers, await looks.of(wearer, prim, counts)));
  }
  return meshes;
}

function meshOf(prim: Prim, polygons: Polygons, corners: Uint32Array, { skin, shapes }: Deformers, look: Look): Mesh {
  const byCorner = (name: string, width: number) => cornerValues(prim, polygons, corners, name, width);
  const normals = byCorner("primvars:normals", 3) ?? (prim.attribute("normals") && byCorner("normals", 3));
  const colors = look.colors === undefined ? undefined : byCorner(`primvars:${look.colors}`, 3);
  const uvs = look.layout && byCorner(`primvars:${look.layout.primvar}`, 2);
  if (look.layout && !uvs) prim.warn(`Its textures need the primvar ${quote(look.layout.primvar)}, which it lacks.`);
  if (look.layout && uvs) moveUvs(uvs, look.layout);

  // Corners that agree become one vertex before the skin and the shapes are gathered, since those may be large.
  const cornerPoints = corners.map((corner) => polygons.cornerPoints[corner]);
  const firsts = firstEqual(corners.length, [cornerPoints, normals, colors, uvs]);
  const kept = firsts.filter((first, i) => first === i).sort((a, b) => cornerPoints[a] - cornerPoints[b] || a - b);
  const vertexOf = new Uint32Array(corners.length);
  kept.forEach((corner, vertex) => {
    vertexOf[corner] = vertex;
  });
  const points = kept.map((corner) => cornerPoints[corner]);
  prim.stage.budget.spend(kept.length * (24 * shapes.length + 6 * (skin?.influences ?? 1)));
  const mesh = {
    material: look.material,
    positions: pickRows(polygons.points, 3, points),
    indices: firsts.map((first) => vertexOf[first]),
    ...(look.layout && { uvs: uvs ? pickRows(uvs, 2, kept) : new Float32Array(2 * kept.length) }),
    ...(colors && { colors: pickRows(colors, 3, kept) }),
    ...(skin
      ? {
          influences: skin.influences,
          joints: pickRows(skin.joints, skin.influences, points),
          weights: pickRows(skin.weights, skin.influences, points),
        }
      : rigidWeights(kept.length)),
    ...(shapes.length > 0 && {
      shapes: shapes.map(({ shape, offsets, normals: turns }) => ({
        shape,
        offsets: pickRows(offsets, 3, points),
        ...(turns && { normals: pickRows(turns, 3, points) }),
      })),
    }),
  };
  const isCage =
    prim.type === "Mesh" && !["none", "bilinear"].includes(prim.word("subdivisionScheme") ?? "catmullClark");
  if (isCage) prim.warn("A subdivision surface is read as its control cage.");
  if (normals?.some((value) => value !== 0))
    return weld({ ...mesh, normals: normalizeNormals(pickRows(normals, 3, kept)) });
  return isCage ? withNormals(mesh, 80) : withNormals(mesh);
}

function cornerValues(prim: Prim, polygons: Polygons, corners: Uint32Array, attribute: string, width: number) {
  const primvar = numericPrimvar(prim, attribute, width, polygons.counts);
  if (!primvar) return undefined;
  const places =
    primvar.per === "points" ? polygons.cornerPoints : primvar.per === "faces" ? polygons.cornerFaces : undefined;
  const values = new Float32Array(corners.length * width);
  corners.forEach((corner, i) => {
    const from = width * primvar.elementAt(places?.[corner] ?? corner);
    for (let part = 0; part < width; part++) values[i * width + part] = primvar.values[from + part];
  });
  return values;
}
