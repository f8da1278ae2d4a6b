import type { Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import { attributePrimvar } from "./instancer-clip.ts";
import type { Attribute } from "./layer.ts";
import { tintedMaterials, tintedPrimvar } from "./materials.ts";

export function triples(rows: ArrayLike<number>, value: (agent: number, i: number) => number): Float32Array {
  return Float32Array.from({ length: 3 * rows.length }, (_, at) => value(rows[Math.floor(at / 3)], at % 3));
}

/** Some agents' tints and attributes. Those that change from frame to frame are only declared. */
export function agentPrimvars(
  agents: Agents,
  models: Model[],
  rows: Uint32Array,
  interpolation: Attribute["interpolation"],
): Attribute[] {
  const primvar = (name: string, type: string) => ({ name: `primvars:${name}`, type, interpolation });
  const tinted = models.map(tintedMaterials);
  const tintedColors = Array.from({ length: Math.max(...tinted.map(({ length }) => length)) }, (_, index) => ({
    ...primvar(tintedPrimvar(index), "color3f[]"),
    bulk: triples(
      rows,
      (agent, i) => agents.tint[3 * agent + i] * (tinted[agents.character[agent]].at(index)?.color[i] ?? 1),
    ),
  }));
  const own = agents.attributes.map(
    ({ name, values }): Attribute =>
      Array.isArray(values)
        ? { ...primvar(attributePrimvar(name), "string[]"), value: Array.from(rows, (agent) => values[agent]) }
        : { ...primvar(attributePrimvar(name), "double[]"), bulk: Float64Array.from(rows, (agent) => values[agent]) },
  );
  return [
    { ...primvar("tint", "color3f[]"), bulk: triples(rows, (agent, i) => agents.tint[3 * agent + i]) },
    ...tintedColors,
    ...own,
    ...agents.frameAttributes.map((name) => primvar(attributePrimvar(name), "double[]")),
  ];
}
