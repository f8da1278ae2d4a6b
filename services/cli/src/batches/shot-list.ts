// A shot list is a table with a row for each shot. A column names a field of the spec, and an empty cell leaves it alone.
import path from "node:path";
import {
  type DecimalMark,
  decimalMarkOf,
  foldCase,
  InputError,
  isRecord,
  messageOf,
  quote,
  readDecimal,
  separatorAdvice,
  spelledAs,
  suggest,
} from "@crowdfarm/common";
import { readTable } from "@crowdfarm/importers/table";
import { type Fault, layOver, NAMED_LISTS, parseSpecText, SpecError, shotSchema } from "@crowdfarm/spec";
import { reference } from "../flags.ts";
import { anchorReferences } from "../spec-file.ts";

type Fields = Record<string, unknown>;

export interface Row {
  line: number;
  fields: Fields;
  /** Still text, since only the shot's rig can say of what type they are. */
  params: Record<string, string>;
  /** Of the numbers among them. */
  mark?: DecimalMark;
  faults: Fault[];
}

const FIELDS = Object.keys(shotSchema.shape);
const TEXT_FIELDS = ["show", "sequence", "shot", "frames"];

/** What production trackers call some of them. */
const OTHER_NAMES = new Map([
  ["shotname", "shot"],
  ["shotcode", "shot"],
  ["seq", "sequence"],
  ["framerange", "frames"],
  ["params", "param"],
]);

export function readShotList(file: string, bytes: Uint8Array): Row[] {
  const rows: Row[] = [];
  const main = path.basename(file);
  const table = readTable(
    { main, files: new Map([[main, bytes]]) },
    {
      isHeader: (cells) => cells.some((cell) => fieldOf(cell) === "shot"),
      onRagged: (line, message) => rows.push({ line, fields: {}, params: {}, faults: [{ field: "", message }] }),
    },
  );
  const columns = table.columns.map((column) => stepsOf(column, file));
  const names = columns.map((steps) => steps.join("."));
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) throw new InputError(`${file} has two columns for ${quote(twice)}. Remove one.`);
  if (!names.includes("shot")) throw new InputError(`${file} has no column "shot". A row must name the columns.`);
  const numeric = table.rows.map((cells) => cells.filter((_, i) => !isText(columns[i])));
  const mark = decimalMarkOf(numeric, table.usualMark);
  const whole = table.rows.map((cells, i) => readRow(columns, cells, table.lines[i], mark));
  for (const { fields } of whole) anchorReferences(fields, path.dirname(file));
  return [...rows, ...whole].sort((a, b) => a.line - b.line);
}

/** In any letter case, and as words: "Chunk size". */
function fieldOf(word: string): string | undefined {
  const joined = word.replace(/[\s_#]/g, "");
  return OTHER_NAMES.get(joined.toLowerCase()) ?? spelledAs(joined, [...FIELDS, "param"]);
}

/** Whether a column's commas are no decimal commas. */
function isText(steps: string[]): boolean {
  return [...TEXT_FIELDS, "meta"].includes(steps[0]) || /^(frames|range)$/i.test(steps[steps.length - 1]);
}

function stepsOf(column: string, file: string): string[] {
  const [first, ...rest] = column.split(".").map((step) => step.trim());
  const field = fieldOf(first);
  if (
    field === undefined ||
    rest.includes("") ||
    rest.includes("__proto__") ||
    (field === "param" && rest.length !== 1)
  ) {
    const hint = field === undefined ? `${suggest(first, [...FIELDS, "param"])} ` : "";
    throw new InputError(
      `${file}: the column ${quote(column)} is no field of a spec. ${hint}` +
        `Name a rig's parameter as param.NAME, and a value of your own as meta.KEY.`,
    );
  }
  return field === "meta" && rest.length > 0 ? [field, rest.join(".")] : [field, ...rest];
}

function readRow(columns: string[][], cells: string[], line: number, mark: DecimalMark): Row {
  const row: Row = { line, fields: {}, params: {}, mark, faults: [] };
  for (const [i, steps] of columns.entries()) {
    if (cells[i] === "") continue;
    try {
      if (steps[0] === "param") row.params[steps[1]] = cells[i];
      else row.fields = layOver(row.fields, readCell(steps, cells[i], mark));
    } catch (error) {
      // The YAML's lines are not the table's.
      const cause = messageOf(error)
        .replace(/^the spec is/gm, "It is")
        .replace(/ at line \d+, column \d+/g, "");
      row.faults.push({ field: steps.join("."), message: `${quote(cells[i])} cannot be read. ${cause}` });
    }
  }
  // Or else it would be taken for the base spec's shot.
  if (row.fields.shot === undefined) row.faults.push({ field: "shot", message: "is required" });
  return row;
}

/** The part of a spec that one cell stands for. */
function readCell(steps: string[], text: string, mark: DecimalMark): Fields {
  const [field, ...rest] = steps;
  if (rest.length === 0) {
    if (TEXT_FIELDS.includes(field)) return { [field]: text };
    if (field === "rig") return { rig: reference(text) };
    if (field === "camera") return { camera: { asset: text } };
  }
  // A tracker's id stays a number unless that would change its spelling.
  if (field === "meta" && rest.length > 0)
    return { meta: { [rest[0]]: /^(0|[1-9]\d{0,14})$/.test(text) ? Number(text) : text } };

  // A cell is YAML, read in its place in a spec so that names keep their zeros. A colour is no comment, though.
  const isPlainText = /^([#*]|-$)/.test(text) || isPath(steps, text);
  const value = isPlainText ? quote(text) : isText(steps) ? oneLine(text) : withPoint(oneLine(text), mark);
  const isNamed = NAMED_LISTS.includes(field) && rest.length > 1;
  const keys = (isNamed ? [field, ...rest.slice(1)] : steps).map(
    (key, depth) => `${isNamed && depth === 1 ? "- " : "  ".repeat(depth)}${quote(key)}:`,
  );
  const spec = parseSpecText(`${keys.join("\n")} ${value}`);
  if (!isRecord(spec)) throw new SpecError([{ field: "", message: "It is not a YAML value." }]);
  return isNamed ? { [field]: [{ name: rest[0], ...(spec[field] as Fields[])[0] }] } : spec;
}

/** A path may hold YAML's signs. A reference may also be a mapping. */
function isPath(steps: string[], text: string): boolean {
  const field = foldCase(steps[steps.length - 1]);
  return field === "asset" || field === "path" || (field === "reference" && !/^(\{|null$)/.test(text));
}

function oneLine(text: string): string {
  return text
    .split("\n")
    .map((line) => line.trim())
    .join(" ");
}

/** YAML would read a lone number by its own rules, and not by the table's. */
function withPoint(text: string, mark: DecimalMark): string {
  const advice = separatorAdvice(text, mark);
  if (advice) throw new InputError(`${advice}.`);
  return Number.isNaN(readDecimal(text, mark)) ? text : text.replace(",", ".");
}
