// A shot list is a table with a row for each shot. A column names a field of the spec, and an empty cell leaves it alone.
import path from "node:path";
import { InputError, isRecord, messageOf, quote, suggest } from "@crowdfarm/common";
import { readTable } from "@crowdfarm/importers/table";
import { type Fault, layOver, NAMED_LISTS, parseSpecText, SpecError, shotSchema } from "@crowdfarm/spec";
import { reference } from "../flags.ts";

type Fields = Record<string, unknown>;

export interface Row {
  line: number;
  fields: Fields;
  /** Still text, since only the shot's rig can say of what type they are. */
  params: Record<string, string>;
  faults: Fault[];
}

const FIELDS = Object.keys(shotSchema.shape);

export function readShotList(file: string, bytes: Uint8Array): Row[] {
  const rows: Row[] = [];
  const main = path.basename(file);
  const table = readTable({ main, files: new Map([[main, bytes]]) }, (line, message) =>
    rows.push({ line, fields: {}, params: {}, faults: [{ field: "", message }] }),
  );
  const columns = table.columns.map((column) => stepsOf(column, file));
  const names = columns.map((steps) => steps.join("."));
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) throw new InputError(`${file} has two columns for ${quote(twice)}. Remove one.`);
  if (!names.includes("shot"))
    throw new InputError(`${file} has no column "shot". Its first row must name the columns.`);
  rows.push(...table.rows.map((cells, i) => readRow(columns, cells, table.lines[i])));
  return rows.sort((a, b) => a.line - b.line);
}

function stepsOf(column: string, file: string): string[] {
  const [first, ...rest] = column.split(".").map((step) => step.trim());
  const known = [...FIELDS, "param"];
  const field = known.find((name) => name.toLowerCase() === first.toLowerCase());
  if (
    field === undefined ||
    rest.includes("") ||
    rest.includes("__proto__") ||
    (field === "param" && rest.length !== 1)
  ) {
    const hint = field === undefined ? `${suggest(first, known)} ` : "";
    throw new InputError(
      `${file}: the column ${quote(column)} is no field of a spec. ${hint}` +
        `The first row must name the columns: a rig's parameter as param.NAME, and one of your own as meta.KEY.`,
    );
  }
  return field === "meta" && rest.length > 0 ? [field, rest.join(".")] : [field, ...rest];
}

function readRow(columns: string[][], cells: string[], line: number): Row {
  const row: Row = { line, fields: {}, params: {}, faults: [] };
  for (const [i, steps] of columns.entries()) {
    if (cells[i] === "") continue;
    try {
      if (steps[0] === "param") row.params[steps[1]] = cells[i];
      else row.fields = layOver(row.fields, readCell(steps, cells[i]));
    } catch (error) {
      row.faults.push({ field: steps.join("."), message: `${quote(cells[i])} cannot be read. ${messageOf(error)}` });
    }
  }
  // Or else it would be taken for the base spec's shot.
  if (row.fields.shot === undefined) row.faults.push({ field: "shot", message: "is required" });
  return row;
}

/** The part of a spec that one cell stands for. */
function readCell(steps: string[], text: string): Fields {
  const [field, ...rest] = steps;
  if (rest.length === 0) {
    if (["show", "sequence", "shot", "frames"].includes(field)) return { [field]: text };
    if (field === "rig") return { rig: reference(text) };
    if (field === "camera") return { camera: { asset: text } };
  }
  // A tracker's id stays a number unless that would change its spelling.
  if (field === "meta" && rest.length > 0)
    return { meta: { [rest[0]]: /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text } };

  // A cell is YAML, read in its place in a spec so that names keep their zeros. A colour is no comment, though.
  const isPlainText = /^[#*]/.test(text) || steps.at(-1) === "asset";
  const value = isPlainText ? quote(text) : text.replace(/\s*\n\s*/g, " ");
  const isNamed = NAMED_LISTS.includes(field) && rest.length > 1;
  const keys = isNamed ? [field, ...rest.slice(1)] : steps;
  const spec = parseSpecText(`${keys.map((key, depth) => `${" ".repeat(depth)}${quote(key)}:`).join("\n")} ${value}`);
  if (!isRecord(spec)) throw new SpecError([{ field: "", message: "It is not a YAML value." }]);
  return isNamed ? { [field]: [{ name: rest[0], ...(spec[field] as Fields) }] } : spec;
}
