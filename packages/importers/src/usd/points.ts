// Points prims and point instancers, as the table that a CSV of them would be.
import { LIMITS, theLimit } from "@crowdfarm/common";
import { fileFault } from "../faults.ts";
import type { ModelSummary } from "../summary.ts";
import type { Table } from "../table.ts";
import { EARLIEST, mergedTimes } from "./attribute.ts";
import { COST } from "./file/budget.ts";
import { holdsPoints, Instances, PLACING } from "./instances.ts";
import { columnReaders, columnsOfPrimvar, NORMALS, ORIENT, primvarsOf } from "./point-columns.ts";
import type { Prim } from "./prim.ts";
import type { Stage } from "./stage.ts";
import { isVisibleAt, traverseVisible, visibilityTimes } from "./traverse.ts";
import { worldTimes } from "./xform.ts";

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
  const mismatch = fps && stage.rateMismatch(fps);
  if (mismatch) for (const prim of prims) if (timesOf(prim).length > 0) prim.warn(`It ${mismatch}`);
  const columns = [...new Set([...columnsOf(prims, fps !== undefined), "rx", "rz"])];
  const table: Table = { file: stage.file, columns, rows: [], lines: [], usualMark: ".", lineWord: "point" };
  for (const { prim, time, instances, firstId } of samplesOf(prims, fps !== undefined)) {
    stage.budget.spend(COST.text * columns.length * instances.shown.length);
    const readers = columnReaders(prim, time, instances);
    const frame = fps === undefined || time === EARLIEST ? 0 : Math.round(stage.seconds(time) * fps * 1e6) / 1e6;
    if (!readers.has("id")) readers.set("id", (index) => firstId + instances.idOf(index));
    readers.set(FRAME, () => frame);
    const inOrder = columns.map((name) => readers.get(name));
    for (const index of instances.shown) {
      table.rows.push(inOrder.map((read) => String(read?.(index) ?? "")));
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
