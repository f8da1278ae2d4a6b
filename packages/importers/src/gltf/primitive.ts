import { type Mesh, normalizeNormals, rigidWeights, weld, withNormals } from "@crowdfarm/character";
import type { Primitive, PrimitiveTarget } from "@gltf-transform/core";
import { fileFault } from "../faults.ts";
import { heaviestFirst, type Influences, type Pull } from "../influences.ts";
import { floatsOf, type Gltf } from "./document.ts";
import { layOutUvs, UNMOVED, type UvLayout } from "./materials.ts";

export interface PrimitiveUse {
  /** Names the mesh in messages. */
  label: string;
  material: number;
  layout?: UvLayout;
  /** For each morph target, its shape and its default weight. */
  targets: { shape: number; weight: number }[];
  /** The size of the skin; 0 for a rigid mesh. */
  jointCount: number;
}

export const LINES = 1;
export const LINE_LOOP = 2;
const LINE_STRIP = 3;
const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;
const TRIANGLE_FAN = 6;

/** Undefined for a primitive that has no triangles. */
export function readPrimitive(gltf: Gltf, primitive: Primitive, use: PrimitiveUse): Mesh | undefined {
  const count = primitive.getAttribute("POSITION")?.getCount() ?? 0;
  const attribute = (semantic: string, width: number, owner: Primitive | PrimitiveTarget = primitive) => {
    const accessor = owner.getAttribute(semantic);
    if (!accessor) return undefined;
    const what = `${semantic} of ${use.label}`;
    if (accessor.getCount() === count) return floatsOf(gltf, accessor, width, what);
    throw fileFault(gltf.file, `${what} has ${accessor.getCount()} values for ${count} vertices. Export it again.`);
  };
  const morphed = (semantic: string) => {
    const values = attribute(semantic, 3);
    primitive.listTargets().forEach((target, i) => {
      const weight = use.targets.at(i)?.weight;
      if (!values || !weight) return;
      attribute(semantic, 3, target)?.forEach((offset, at) => {
        values[at] += weight * offset;
      });
    });
    return values;
  };

  const positions = morphed("POSITION");
  const indices = positions && trianglesOf(gltf, primitive, count, use.label);
  if (!positions || !indices?.length) return undefined;

  const { layout } = use;
  const uvs = layout || gltf.isReferenced ? attribute(`TEXCOORD_${layout?.set ?? 0}`, 2) : undefined;
  const mover = gltf.isReferenced ? UNMOVED : layout;
  if (layout && !uvs) gltf.warnings.add(`The ${use.label} has a textured material but no uvs.`);

  const colorWidth = primitive.getAttribute("COLOR_0")?.getElementSize() === 4 ? 4 : 3;
  const colors = attribute("COLOR_0", colorWidth)?.filter((_, i) => i % colorWidth < 3);

  const sets: InfluenceSet[] = [];
  while (use.jointCount > 0) {
    const joints = attribute(`JOINTS_${sets.length}`, 4);
    const weights = attribute(`WEIGHTS_${sets.length}`, 4);
    if (!joints || !weights) break;
    sets.push({ joints, weights });
  }

  const shapes = primitive.listTargets().flatMap((target, i) => {
    const [offsets, normals] = ["POSITION", "NORMAL"].map((semantic) => attribute(semantic, 3, target));
    return offsets && use.targets[i] ? { shape: use.targets[i].shape, offsets, ...(normals && { normals }) } : [];
  });
  const mesh = {
    ...(shapes.length > 0 && { shapes }),
    material: use.material,
    positions,
    ...(mover && (layout || uvs) && { uvs: layOutUvs(uvs ?? new Float32Array(count * 2), mover) }),
    ...(colors?.some((value) => value !== 1) && { colors }),
    indices,
    ...(sets.length > 0 ? influencesOf(gltf, sets, use) : rigidWeights(count)),
  };
  const normals = morphed("NORMAL");
  const hasNormals = normals?.some((value) => value !== 0);
  return normals && hasNormals ? weld({ ...mesh, normals: normalizeNormals(normals) }) : withNormals(mesh);
}

/** Whether some vertex is see-through by its own colour. */
export function hasVertexAlpha(gltf: Gltf, primitive: Primitive): boolean {
  const colors = primitive.getAttribute("COLOR_0");
  if (colors?.getElementSize() !== 4) return false;
  return floatsOf(gltf, colors, 4, "COLOR_0").some((value, i) => i % 4 === 3 && value < 1);
}

export function isLines(primitive: Primitive): boolean {
  return [LINES, LINE_LOOP, LINE_STRIP].includes(primitive.getMode());
}

export function vertexOrder(gltf: Gltf, primitive: Primitive, count: number, label: string): Uint32Array {
  const listed = primitive.getIndices()?.getArray();
  const order = listed ? new Uint32Array(listed) : new Uint32Array(count).map((_, i) => i);
  const stray = order.find((index) => index >= count);
  if (stray !== undefined) {
    throw fileFault(gltf.file, `${label} uses vertex ${stray} but has only ${count}. Export it again.`);
  }
  return order;
}

function trianglesOf(gltf: Gltf, primitive: Primitive, count: number, label: string): Uint32Array | undefined {
  const order = vertexOrder(gltf, primitive, count, label);
  const mode = primitive.getMode();
  if (mode === TRIANGLES) return order.subarray(0, order.length - (order.length % 3));
  if (mode !== TRIANGLE_STRIP && mode !== TRIANGLE_FAN) {
    gltf.warnings.add(`The points of ${label} are not read.`);
    return undefined;
  }
  const indices = new Uint32Array(Math.max(0, order.length - 2) * 3);
  for (let i = 0; i + 2 < order.length; i++) {
    const corners = mode === TRIANGLE_FAN ? [i + 1, i + 2, 0] : [i, i + 1 + (i % 2), i + 2 - (i % 2)];
    for (let corner = 0; corner < 3; corner++) indices[i * 3 + corner] = order[corners[corner]];
  }
  return indices;
}

/** Four joints and weights a vertex. */
interface InfluenceSet {
  joints: Float32Array;
  weights: Float32Array;
}

function influencesOf(gltf: Gltf, sets: InfluenceSet[], use: PrimitiveUse): Influences {
  const count = sets[0].joints.length / 4;
  const pullsOn = (vertex: number) => {
    const pulls: Pull[] = [];
    for (const { joints, weights } of sets) {
      for (let at = vertex * 4; at < vertex * 4 + 4; at++) {
        if (weights[at] > 0) pulls.push({ joint: joints[at], weight: weights[at] });
      }
    }
    if (pulls.length === 0) {
      gltf.warnings.add(`Some vertices of ${use.label} have no weights, and follow their first joint.`);
      pulls.push({ joint: sets[0].joints[vertex * 4], weight: 1 });
    }
    const stray = pulls.find(({ joint }) => joint < 0 || joint >= use.jointCount);
    if (!stray) return pulls;
    throw fileFault(
      gltf.file,
      `${use.label} uses joint ${stray.joint} of a skin of ${use.jointCount}. Export it again.`,
    );
  };

  return heaviestFirst(count, pullsOn);
}
