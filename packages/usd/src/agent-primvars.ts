import type { Model } from "@crowdfarm/character";
import { type Agents, selectRows } from "@crowdfarm/crowd";
import type { Vec3 } from "@crowdfarm/geometry";
import { attributePrimvar } from "./instancer-clip.ts";
import type { Attribute } from "./layer.ts";
import { tintedMaterials, tintedPrimvar } from "./materials.ts";

export function triples(rows: ArrayLike<number>, value: (agent: number, i: number) => number): Float32Array {
  const values = new Float32Array(3 * rows.length);
  for (let row = 0; row < rows.length; row++) for (let i = 0; i < 3; i++) values[3 * row + i] = value(rows[row], i);
  return values;
}

/**
 * The colour that an instancer gives one of the tinted materials of an agent's body. A far body has the materials of
 * the character that it stands for, in the same order.
 */
export function agentColor(agents: Agents, models: Model[], agent: number, material: number): Vec3 {
  const channel = (i: number) => colorChannel(agents, models, agent, material, i);
  return [channel(0), channel(1), channel(2)];
}

function colorChannel({ wears, character, tint }: Agents, models: Model[], agent: number, material: number, i: number) {
  const { color, tinted } = models[(wears ?? character)[agent]].materials[material];
  return tinted ? color[i] * tint[3 * agent + i] : color[i];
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
      return material === undefined ? agents.tint[3 * agent + i] : colorChannel(agents, models, agent, material, i);
    }),
  }));
  const own = agents.attributes.map(
    ({ name, values }): Attribute =>
      Array.isArray(values)
        ? { ...primvar(attributePrimvar(name), "string[]"), value: Array.from(rows, (agent) => values[agent]) }
        : { ...primvar(attributePrimvar(name), "double[]"), bulk: selectRows(values, rows, values.length) },
  );
  return [
    { ...primvar("tint", "color3f[]"), bulk: triples(rows, (agent, i) => agents.tint[3 * agent + i]) },
    ...tintedColors,
    ...own,
    ...agents.frameAttributes.map((name) => primvar(attributePrimvar(name), "double[]")),
  ];
}
