import { LIMITS, quote, theLimit } from "@crowdfarm/common";
import { vec3At } from "@crowdfarm/geometry";
import { lineFault } from "../faults.ts";
import { triangulate } from "../polygons.ts";
import { nameIn, numbersIn, statementsOf } from "../statements.ts";

export interface ObjGeometry {
  positions: number[];
  /** As written; NaN for a vertex without one. */
  colors: number[];
  uvs: number[];
  normals: number[];
  groups: ObjGroup[];
  /** The vertices of each `l` statement, by object and group. */
  runs: { names: string[]; vertices: number[] }[];
  /** Whether it holds points, or free-form curves or surfaces. */
  hasUnread: boolean;
}

/** The faces of one object and group that share a material. */
interface ObjGroup {
  names: string[];
  material: string | undefined;
  /** Three corners a triangle, and three indices a corner: position, uv and normal. -1 stands for none. */
  corners: number[];
}

export function parseObj(file: string, text: string): ObjGeometry {
  const obj: ObjGeometry = { positions: [], colors: [], uvs: [], normals: [], groups: [], runs: [], hasUnread: false };
  const groups = new Map<string, ObjGroup>();
  const state: { o?: string; g?: string; usemtl?: string } = {};
  let group: ObjGroup | undefined;
  const namesNow = () => [...new Set([state.g, state.o])].filter((name) => name !== undefined);

  for (const statement of statementsOf(text)) {
    const { line } = statement;
    const keyword = statement.words[0].toLowerCase();
    const words = statement.words.slice(1);
    if (keyword === "v") {
      const values = numbersIn(file, line, words, 3);
      obj.positions.push(...values.slice(0, 3));
      obj.colors.push(...(values.length >= 6 ? values.slice(3, 6) : [NaN, NaN, NaN]));
    } else if (keyword === "vt") {
      const [u, v = 0] = numbersIn(file, line, words, 1);
      obj.uvs.push(u, v);
    } else if (keyword === "vn") {
      obj.normals.push(...numbersIn(file, line, words, 3).slice(0, 3));
    } else if (keyword === "o" || keyword === "g" || keyword === "usemtl") {
      if (keyword === "o") state.g = undefined;
      state[keyword] = nameIn(statement) || undefined;
      group = undefined;
    } else if (keyword === "f") {
      if (words.length < 3) throw lineFault(file, line, "a face needs at least 3 vertices.");
      if (words.length > LIMITS.faceVertices)
        throw lineFault(file, line, `the face is over ${theLimit("faceVertices", "vertices")}. Triangulate it.`);
      if (!group) {
        const names = namesNow();
        const key = JSON.stringify([names, state.usemtl]);
        group = groups.get(key) ?? { names, material: state.usemtl, corners: [] };
        groups.set(key, group);
      }
      const corners = words.map((word) => parseCorner(file, line, word, obj));
      const points = corners.map(([position]) => vec3At(obj.positions, position * 3));
      for (const corner of triangulate(points)) group.corners.push(...corners[corner]);
    } else if (keyword === "l") {
      if (words.length < 2) throw lineFault(file, line, "a line needs at least 2 vertices.");
      obj.runs.push({
        names: namesNow(),
        vertices: words.map((word) => parseCorner(file, line, word.split("/")[0], obj)[0]),
      });
    } else if (["p", "curv", "surf"].includes(keyword)) {
      obj.hasUnread = true;
    }
  }
  return { ...obj, groups: [...groups.values()].filter(({ corners }) => corners.length > 0) };
}

function parseCorner(file: string, line: number, word: string, obj: ObjGeometry): number[] {
  const fields = word.split("/");
  const counts = [obj.positions.length / 3, obj.uvs.length / 2, obj.normals.length / 3];
  return counts.map((count, i) => {
    if (i > 0 && !fields[i]) return -1;
    const written = Number(fields[i]);
    const index = written < 0 ? count + written : written - 1;
    if (Number.isInteger(index) && index >= 0 && index < count) return index;
    const kind = ["vertex", "uv", "normal"][i];
    throw lineFault(
      file,
      line,
      `${quote(word.slice(0, 40))} names a ${kind} that is not among the ${count} before it.`,
    );
  });
}
