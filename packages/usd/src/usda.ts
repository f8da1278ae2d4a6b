import type { Attribute, Layer, Prim, Reference, Value, ValueClips } from "./layer.ts";
import { METRES_Y_UP } from "./units.ts";

/** The text form of a layer. Bulk attributes are declared, and their values left to `writeUsdc`. */
export function writeUsda(layer: Layer): Uint8Array {
  const { units = METRES_Y_UP, defaultPrim, renderSettings, timeline, subLayers = [], prims } = layer;
  const metadata = [`metersPerUnit = ${units.metersPerUnit}`, `upAxis = ${text(units.upAxis)}`];
  if (defaultPrim) metadata.push(`defaultPrim = ${text(defaultPrim)}`);
  if (renderSettings) metadata.push(`renderSettingsPrimPath = ${text(renderSettings)}`);
  if (timeline) {
    metadata.push(`startTimeCode = ${timeline.first}`, `endTimeCode = ${timeline.last}`);
    metadata.push(`timeCodesPerSecond = ${timeline.fps}`, `framesPerSecond = ${timeline.fps}`);
  }
  if (subLayers.length > 0) metadata.push(`subLayers = [${subLayers.map(asset).join(", ")}]`);
  const lines = ["#usda 1.0", "(", ...indent(metadata), ")", ...prims.flatMap((prim) => ["", ...primLines(prim)]), ""];
  return new TextEncoder().encode(lines.join("\n"));
}

function indent(lines: string[]): string[] {
  return lines.map((line) => `    ${line}`);
}

function primLines(prim: Prim): string[] {
  const head = [prim.specifier ?? "def", prim.type, text(prim.name)].filter(Boolean).join(" ");
  const metadata = primMetadata(prim);
  const body = [
    ...(prim.attributes ?? []).flatMap(attributeLines),
    ...Object.entries(prim.relationships ?? {}).flatMap(([name, targets]) =>
      Array.isArray(targets)
        ? [`rel ${name} = [`, ...indent(targets.map((target) => `<${target}>,`)), "]"]
        : [`rel ${name} = <${targets}>`],
    ),
    ...(prim.children ?? []).flatMap(primLines),
  ];
  return [...(metadata.length > 0 ? [`${head} (`, ...indent(metadata), ")"] : [head]), "{", ...indent(body), "}"];
}

function primMetadata(prim: Prim): string[] {
  const { name, displayName, kind, active, instanceable, apiSchemas, inherits, reference, clips } = prim;
  const lines: string[] = [];
  if (displayName !== undefined && displayName !== name) lines.push(`displayName = ${text(displayName)}`);
  if (kind) lines.push(`kind = ${text(kind)}`);
  if (active !== undefined) lines.push(`active = ${active}`);
  if (instanceable !== undefined) lines.push(`instanceable = ${instanceable}`);
  if (apiSchemas) lines.push(`prepend apiSchemas = [${apiSchemas.map(text).join(", ")}]`);
  if (inherits) lines.push(`prepend inherits = <${inherits}>`);
  if (reference) lines.push(`prepend references = ${arc(reference)}`);
  if (clips) {
    const sets = Object.entries(clips).flatMap(([set, own]) => [
      `dictionary ${set} = {`,
      ...indent(clipLines(own)),
      "}",
    ]);
    lines.push("clips = {", ...indent(sets), "}");
  }
  return lines;
}

function arc({ asset: file, primPath, retime }: Reference): string {
  const target = `${file === undefined ? "" : asset(file)}${primPath ? `<${primPath}>` : ""}`;
  return retime ? `${target} (offset = ${retime.offset}; scale = ${retime.scale})` : target;
}

function clipLines({ primPath, manifest, clips, end }: ValueClips): string[] {
  const { start } = clips[0];
  return [
    `double2[] active = [${clips.map((clip, i) => `(${clip.start}, ${i})`).join(", ")}]`,
    `asset[] assetPaths = [${clips.map((clip) => asset(clip.asset)).join(", ")}]`,
    `asset manifestAssetPath = ${asset(manifest)}`,
    `string primPath = ${text(primPath)}`,
    `double2[] times = [(${start}, ${start}), (${end}, ${end})]`,
  ];
}

function attributeLines({ name, type, uniform, value, samples, connect, interpolation, elementSize }: Attribute) {
  const declaration = `${uniform ? "uniform " : ""}${type} ${name}`;
  if (connect) return [`${declaration}.connect = <${connect}>`];
  if (samples) {
    return [
      `${declaration}.timeSamples = {`,
      ...indent(samples.map(([time, v]) => `${time}: ${literal(type, v)},`)),
      "}",
    ];
  }
  const metadata = [
    interpolation && `interpolation = ${text(interpolation)}`,
    elementSize && `elementSize = ${elementSize}`,
  ];
  const stated = metadata.filter(Boolean).join("; ");
  return [`${declaration}${value === undefined ? "" : ` = ${literal(type, value)}`}${stated && ` (${stated})`}`];
}

function literal(type: string, value: Value): string {
  if (typeof value === "string") return type === "asset" ? asset(value) : text(value);
  if (typeof value === "number" && !Number.isFinite(value)) throw new Error(`${value} would make a layer unreadable`);
  if (typeof value !== "object") return String(value);
  if (type.endsWith("[]")) return `[${value.map((item) => literal(type.slice(0, -2), item)).join(", ")}]`;
  const items = type.startsWith("quat") ? [value[3], ...value.slice(0, 3)] : value;
  return `(${items.map((item) => literal("", item)).join(", ")})`;
}

function text(value: string): string {
  const octal = (character: string) =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"${value.replace(/["\\]/g, "\\$&").replace(/\p{Cc}/gu, octal)}"`;
}

function asset(path: string): string {
  return `@${path}@`;
}
