import { quote } from "@crowdfarm/common";
import { smoothNormals } from "../polygons.ts";
import type { Polygons } from "./polygons.ts";
import type { Prim } from "./prim.ts";
import type { Rig } from "./rig.ts";
import type { Skeleton } from "./skeleton.ts";

/** Three floats for each of the prim's points. */
export interface PointShape {
  shape: number;
  offsets: Float32Array;
  normals?: Float32Array;
}

/** Those of one name on one skeleton are one shape, such as the smile of a face and of its teeth. */
export function readBlendShapes(prim: Prim, { points }: Polygons, skeleton: Skeleton, rig: Rig): PointShape[] {
  const names = prim.words("skel:blendShapes") ?? [];
  const paths = prim.targets("skel:blendShapeTargets");
  if (names.length !== paths.length)
    throw prim.fault(`names ${names.length} blend shapes, and has ${paths.length} targets.`);
  return names.flatMap((name, i) => {
    const target = prim.stage.primAt(paths[i]);
    if (!target) {
      prim.warn(`Its blend shape ${quote(paths[i])} is missing or inactive.`);
      return [];
    }
    if (target.propertyNames.some((property) => property.startsWith("inbetweens:")))
      target.warn("The in-betweens of blend shapes are not read.");
    const listed = target.numbers("pointIndices", 1);
    const [offsets, normals] = ["offsets", "normalOffsets"].map((attribute) => {
      const values = target.numbers(attribute, 3);
      if (!values?.length) return undefined;
      const fits = listed?.length
        ? values.length === 3 * listed.length &&
          listed.every((point) => points[3 * point] !== undefined && Number.isInteger(point))
        : values.length === points.length;
      if (!fits) throw target.fault(`has ${attribute} that do not fit the points of ${quote(prim.path)}.`);
      prim.stage.budget.spend(4 * points.length);
      const dense = new Float32Array(points.length);
      for (let at = 0; at < values.length; at += 3)
        dense.set(values.subarray(at, at + 3), 3 * (listed?.[at / 3] ?? at / 3));
      return dense;
    });
    const shape = rig.shape(`${skeleton.prim.path} ${name}`, name);
    skeleton.shapes.set(name, shape);
    return offsets ? { shape, offsets, normals } : [];
  });
}

/** A mesh whose points are animated: each sample is a shape, whose weight rises from the one before and falls to the next. */
export function readPointCache(prim: Prim, { points, triangles, cornerPoints }: Polygons, rig: Rig): PointShape[] {
  const times = prim.type === "Mesh" ? prim.times(["points"]) : [];
  if (times.length === 0) return [];
  const indices = triangles.map((corner) => cornerPoints[corner]);
  const restNormals = smoothNormals(indices, points);
  return times.flatMap((time, key) => {
    const moved = new Float32Array(prim.numbers("points", 3, time) ?? []);
    if (moved.length !== points.length)
      throw prim.fault(`changes its topology at the time code ${time}. Every frame must have the same topology.`);
    const offsets = moved.map((value, at) => value - points[at]);
    if (offsets.every((offset) => offset === 0)) return [];
    prim.stage.budget.spend(8 * points.length + indices.length);
    const around = times.slice(Math.max(0, key - 1), key + 2);
    const weights = () =>
      rig.track(
        around,
        around.map((own) => Number(own === time)),
        1,
      );
    const shape = rig.shape(`${time} ${around}`, `time_${time}`, weights);
    return { shape, offsets, normals: smoothNormals(indices, moved).map((value, at) => value - restNormals[at]) };
  });
}
