import { counted } from "@crowdfarm/common";
import { type AssetSummary, type ModelSummary, toYaml } from "@crowdfarm/spec";
import { summarise } from "../summarise.ts";
import { print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";

export async function inspect(asset: string, { json }: { json?: boolean }): Promise<void> {
  const summary = await summarise(asset);
  if (json) printJson(summary);
  else print(...describe(summary));
}

function describe(summary: AssetSummary): string[] {
  if (summary.kind === "model") return describeModel(summary);
  if (summary.kind === "motion") {
    const { file, clips, frames, units, up, joints, warnings } = summary;
    return [
      `${file}: a clip of ${counted(frames, "frame")}, ${clips[0].duration.toFixed(2)} s long`,
      `Units: ${units}. Up: ${up}`,
      ...nameList("Joints", joints),
      ...warnings.map((warning) => `Warning: ${warning}`),
    ];
  }
  if (summary.kind === "recipe")
    return [`${summary.file}: a recipe for builtin:human`, toYaml(summary.recipe).trimEnd()];
  if (summary.kind === "table") {
    return [`${summary.file}: a table of ${counted(summary.rows, "row")}`, `Columns: ${summary.columns.join(", ")}`];
  }
  const lens = summary.hasFieldOfView ? "with" : "without";
  return [`${summary.file}: a camera on frames ${summary.frames.join(" to ")}, ${lens} a field of view`];
}

function describeModel({
  file,
  skinned,
  size,
  units,
  clips,
  meshes,
  materials,
  cameras,
  joints,
  lines = [],
  table: points,
  usd,
  warnings,
}: ModelSummary) {
  const triangles = meshes.reduce((sum, mesh) => sum + mesh.triangles, 0);
  const guess = units === "unknown" ? "in units that its size does not tell" : `probably in ${units}`;
  const unitWords = usd
    ? `in metres. The file has ${usd.upAxis} up, and a metersPerUnit of ${usd.metersPerUnit}`
    : guess;
  return [
    `${file}: a ${skinned ? "skinned" : "rigid"} model of ${counted(triangles, "triangle")}`,
    `Size: ${size.map((length) => Number(length.toPrecision(3))).join(" x ")} (X, Y, Z), ${unitWords}`,
    ...(points ? ["", `Points (${points.ids})`, `  Columns: ${points.columns.join(", ")}`] : []),
    ...section(
      "Clips",
      clips.map(({ name, duration, speed }) => [
        name,
        `${duration.toFixed(2)} s`,
        speed > 0 ? `moves ${speed.toFixed(2)} a second` : "",
      ]),
    ),
    ...section(
      "Meshes",
      meshes.map(({ names, triangles }) => [names.join(" or "), triangles, "triangles"]),
    ),
    ...section(
      "Lines",
      lines.map(({ names, count, length }) => [
        names.join(" or "),
        counted(count, "line"),
        `${count > 1 ? "at least " : ""}${Number(length.toPrecision(3))} long`,
      ]),
    ),
    ...section(
      "Cameras",
      cameras.map(({ name, keyed }) => [
        name,
        keyed ? `keyed from ${keyed.map((time) => time.toFixed(2)).join(" to ")} s` : "still",
      ]),
    ),
    ...nameList("Materials", materials),
    ...nameList("Joints", joints),
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
}

function section(title: string, rows: (string | number)[][]): string[] {
  return rows.length === 0 ? [] : ["", `${title} (${rows.length})`, ...table(rows).map((line) => `  ${line}`)];
}

function nameList(title: string, names: string[]): string[] {
  return names.length === 0 ? [] : ["", `${title} (${names.length})`, `  ${names.join(", ")}`];
}
