// Points prims and point instancers, as the table that a CSV of them would be.
import { decomposeAffine } from "@crowdfarm/character";
import { LIMITS, theLimit } from "@crowdfarm/common";
import {
  DEGREES,
  makeTransform,
  matrixOf,
  normalizeQuat,
  productOf,
  type Quat,
  ROTATION,
  SCALE,
  transformPoint,
  vec3At,
} from "@crowdfarm/geometry";
import { fileFault } from "../faults.ts";
import type { ModelSummary } from "../summary.ts";
import type { Table } from "../table.ts";
import { EARLIEST, mergedTimes } from "./attribute.ts";
import { COST } from "./file/budget.ts";
import { widthOf } from "./file/layer.ts";
import { holdsPoints, Instances, PLACING, prototypeNames } from "./instances.ts";
import type { Prim } from "./prim.ts";
import { laidOut, numericPrimvar } from "./primvar.ts";
import type { Stage } from "./stage.ts";
import { isVisibleAt, traverseVisible, visibilityTimes } from "./traverse.ts";
import { asPlacement, worldMatrix, worldTimes } from "./xform.ts";

/** The primvars that turn a point, as Houdini has them, and those that only say how to draw it. */
const ORIENT = "primvars:orient";
const NORMALS = ["primvars:normals", "normals"];
const NOT_COLUMNS = /^primvars:(orient|normals|widths)$|:indices$/;
const FRAME = "frame";
/** Degrees. A point that leans by less is upright. */
const LEAST_TILT = 0.1;

export function pointPrims(stage: Stage): Prim[] {
  return traverseVisible(stage.root).filter(holdsPoints);
}

/** Undefined for a stage with no points. A still one has no `frame`. */
export function summarizePoints(prims: Prim[]): ModelSummary["table"] {
  if (prims.length === 0) return undefined;
  const ids = new Set<number>();
  let rows = 0;
  for (const { instances, firstId } of samplesOf(prims, true)) {
    prims[0].stage.budget.spend(COST.text * instances.shown.length);
    rows += instances.shown.length;
    for (const index of instances.shown) ids.add(firstId + instances.idOf(index));
    if (ids.size > LIMITS.agents) throw prims[0].fault(`is over ${theLimit("agents", "points")}.`);
  }
  return { columns: columnsOf(prims, true), rows, ids: ids.size };
}

/** With the shot's `fps`, a row for each point at each sample. Without, the points as they first are. */
export function readPointTable(stage: Stage, fps?: number): Table {
  const prims = pointPrims(stage);
  if (prims.length === 0) throw fileFault(stage.file, "it shows no Points or PointInstancer.");
  const columns = [...new Set([...columnsOf(prims, fps !== undefined), "rx", "rz"])];
  const table: Table = { file: stage.file, columns, rows: [], lines: [], usualMark: ".", lineWord: "point" };
  for (const { prim, time, instances, firstId } of samplesOf(prims, fps !== undefined)) {
    stage.budget.spend(COST.text * columns.length * instances.shown.length);
    const cellsAt = cellReader(prim, time, instances);
    const frame = fps === undefined || time === EARLIEST ? 0 : Math.round(stage.seconds(time) * fps * 1e6) / 1e6;
    for (const index of instances.shown) {
      const cells = new Map<string, string | number>([
        ["id", firstId + instances.idOf(index)],
        ...cellsAt(index),
        [FRAME, frame],
      ]);
      table.rows.push(columns.map((name) => String(cells.get(name) ?? "")));
      table.lines.push(index);
    }
  }
  const isUsed = columns.map(
    (name, at) => !/^r[xz]$/.test(name) || table.rows.some((cells) => Math.abs(Number(cells[at])) > LEAST_TILT),
  );
  const used = (cells: string[]) => cells.filter((_, at) => isUsed[at]);
  return { ...table, columns: used(columns), rows: table.rows.map(used) };
}

function timesOf(prim: Prim): number[] {
  return mergedTimes([
    prim.times([...PLACING, ORIENT, ...NORMALS, ...primvarsOf(prim)]),
    worldTimes(prim),
    visibilityTimes(prim),
  ]);
}

/** Points without ids are numbered on from those of the prim before. A still prim among moving ones lasts as they do. */
function* samplesOf(prims: Prim[], overTime: boolean) {
  const times = prims.map((prim) => (overTime ? timesOf(prim) : []));
  const all = mergedTimes(times);
  const ends = all.length > 0 ? [all[0], all[all.length - 1]] : [EARLIEST];
  let firstId = 0;
  for (const [i, prim] of prims.entries()) {
    let most = 0;
    for (const time of times[i].length > 0 ? times[i] : ends) {
      if (!isVisibleAt(prim, time)) continue;
      const instances = new Instances(prim, time);
      most = Math.max(most, instances.count);
      yield { prim, time, instances, firstId: instances.hasIds ? 0 : firstId };
    }
    firstId += most;
  }
}

function primvarsOf(prim: Prim): string[] {
  return prim.propertyNames.filter(
    (name) => name.startsWith("primvars:") && !NOT_COLUMNS.test(name) && prim.attribute(name),
  );
}

/** One for each number of a tuple: `Cd_0`, `Cd_1`, `Cd_2`. */
function columnsOfPrimvar(prim: Prim, attribute: string): string[] {
  const name = attribute.slice("primvars:".length);
  const width = widthOf(prim.attribute(attribute)?.type ?? "");
  return width === 1 ? [name] : Array.from({ length: width }, (_, part) => `${name}_${part}`);
}

function columnsOf(prims: Prim[], overTime: boolean): string[] {
  const have = (...names: string[]) => prims.some((prim) => names.some((name) => prim.attribute(name)));
  const columns = new Set([
    ...["id", "x", "y", "z"],
    ...(overTime && prims.some((prim) => timesOf(prim).length > 0) ? [FRAME] : []),
    ...(have("orientations", "orientationsf", ORIENT, ...NORMALS) ? ["heading"] : []),
    ...(have("scales") ? ["scale"] : []),
    ...(prims.some(({ type }) => type === "PointInstancer") ? ["prototype"] : []),
    ...prims.flatMap((prim) => primvarsOf(prim).flatMap((name) => columnsOfPrimvar(prim, name))),
  ]);
  if (columns.size > LIMITS.tableColumns)
    throw prims[0].fault(`has primvars for over ${theLimit("tableColumns", "columns")}.`);
  return [...columns];
}

/** Gives a point's cells by their columns. Of two for one column, the later counts, so a primvar can give any. */
function cellReader(prim: Prim, time: number, instances: Instances): (index: number) => [string, string | number][] {
  const counts = { points: instances.count, faces: 1, corners: instances.count };
  const world = worldMatrix(prim, time);
  const prototypes = prototypeNames(prim);
  const orient = numericPrimvar(prim, ORIENT, 4, counts, time);
  const normals = NORMALS.map((name) => numericPrimvar(prim, name, 3, counts, time)).find(Boolean);
  const primvars = primvarsOf(prim).flatMap((name) => {
    const columns = columnsOfPrimvar(prim, name);
    const primvar = laidOut<ArrayLike<string | number>>(
      prim,
      name,
      prim.value(name, time) ?? [],
      columns.length,
      counts,
      time,
    );
    return primvar ? { columns, ...primvar } : [];
  });
  const partsOf = ({ values, elementAt }: NonNullable<typeof orient>, width: number, index: number) =>
    Array.from({ length: width }, (_, part) => values[width * elementAt(index) + part]);

  return (index) => {
    let local = instances.matrixOf(index);
    if (orient) {
      const turn = partsOf(orient, 4, index) as Quat;
      normalizeQuat(turn, 0);
      local = productOf(local, matrixOf(makeTransform(undefined, turn)));
    }
    const transform = makeTransform();
    decomposeAffine(asPlacement(prim, productOf(world, local)), 0, transform, 0);
    const [rx, ry, rz] = anglesOf(transform.slice(ROTATION, SCALE) as Quat);
    const facing =
      normals &&
      !orient &&
      transformPoint([...world.subarray(0, 9), 0, 0, 0], 0, vec3At(partsOf(normals, 3, index), 0));
    const heading = facing ? Math.atan2(facing[0], facing[2]) / DEGREES : ry;
    const [x, y, z] = transform;
    return [
      ...Object.entries({ x, y, z, heading, rx, rz, scale: Math.abs(transform[SCALE + 1]) }),
      ["prototype", prim.type === "PointInstancer" ? instances.prototypeOf(index, prototypes) : ""],
      ...primvars.flatMap(({ columns, values, elementAt }) =>
        columns.map((name, part): [string, string | number] => [
          name,
          values[columns.length * elementAt(index) + part],
        ]),
      ),
    ];
  };
}

/** Degrees about X, then Y, then Z. Of the two ways to say it, the one that turns about Y and leans least. */
function anglesOf(rotation: Quat): number[] {
  const m = matrixOf(makeTransform(undefined, rotation));
  const cosine = (m[0] + m[8] < 0 ? -1 : 1) * Math.hypot(m[0], m[1]);
  const y = Math.atan2(-m[2], cosine);
  // Facing along X, the other two angles turn about one axis.
  if (Math.abs(cosine) < 1e-3) return [Math.atan2(-m[7], m[4]), y, 0].map((angle) => angle / DEGREES);
  return [Math.atan2(m[5] / cosine, m[8] / cosine), y, Math.atan2(m[1] / cosine, m[0] / cosine)].map(
    (angle) => angle / DEGREES,
  );
}
