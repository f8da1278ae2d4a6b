import { InputError, quote, suggest } from "@crowdfarm/common";
import type { Agents } from "@crowdfarm/crowd";
import { tintDrawer } from "../agents.ts";
import type { SolverInput } from "../solver.ts";
import type { Mass } from "./mass.ts";
import type { PackParams } from "./plan.ts";

/** Gives each agent a colour of the part of the guide that it starts under. */
export function tintByMaterial(
  { params, cast, random, guide }: SolverInput<PackParams>,
  agents: Agents,
  mass: Mass,
): void {
  if (!params.materialTints) return;
  const { piece, materials } = guide(params.guide);
  const names = piece.model.materials.map(({ name }) => name);
  const lists = new Map(Object.entries(params.materialTints));
  for (const name of lists.keys()) {
    if (!names.includes(name))
      throw new InputError(`the guide ${quote(params.guide)} has no material ${quote(name)}. ${suggest(name, names)}`);
  }
  const drawers = names.map((name) => lists.has(name) && tintDrawer(lists.get(name), random("tint")));
  agents.ids.forEach((id, agent) => {
    const draw = drawers[materials[mass.triangleOver(agent)]];
    if (draw) agents.tint.set(draw(id, cast[agents.character[agent]].model), 3 * agent);
  });
}
