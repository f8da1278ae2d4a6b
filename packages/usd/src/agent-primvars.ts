import type { Model } from "@crowdfarm/character";
import type { Agents } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import { attributePrimvar } from "./instancer-clip.ts";
import type { Attribute } from "./layer.ts";
import { tintedMaterials, tintedPrimvar } from "./materials.ts";

export function triples(rows: ArrayLike<number>, value: (agent: number, i: number) => number): Float32Array {
  return Float32Array.from({ length: 3 * rows.length }, (_, at) => value(rows[Math.floor(at / 3)], at % 3));
}

/**
 * The colour that an instancer gives one of the tinted materials of an agent's body. A far body has the materials of
 * the character that it stands for, in the same order.
 */
export function agentColor({ wears, character, tint }: Agents, models: Model[], agent: number, material: number): Vec3 {
  const { color, tinted } = models[(wears ?? character)[agent]].materials[material];
  return tinted ? (color.map((value, i) => value * tint[3 * agent + i]) as Vec3) : color;
}

/** Some agents' tints and attributes. Those that change from frame to frame are only declared. */
export function agentPrimvars(
  agents: Agents,
  models: Model[],
  rows: Uint32Array,
  interpolation: Attribute["interpolation"],
): Attribute[] {
  const primvar = (name: string, type: string) => ({ name: `primvars:${name}`, type, interpolation });
  const tinted = models.map((model) => tintedMaterials(model).map((material) => model.materials.indexOf(material)));
  const tintedColors = Array.from({ length: Math.max(...tinted.map(({ length }) => length)) }, (_, index) => ({
    ...primvar(tintedPrimvar(index), "color3f[]"),
    bulk: triples(rows, (agent, i) => {
      const material = tinted[agents.character[agent]].at(index);
      return material === undefined ? agents.tint[3 * agent + i] : agentColor(agents, models, agent, material)[i];
    }),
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
