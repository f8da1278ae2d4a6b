import { weightAt } from "@crowdfarm/character";
import { clamp, lerp } from "@crowdfarm/geometry";
import type { Node, Setting } from "./node.ts";
import type { ModifierOf } from "./plan.ts";

/** Eases a blend shape towards 1. A character that lacks the shape is left as it is. */
export function expression({ shape, every, lasts }: ModifierOf<"expression">, setting: Setting): Node | undefined {
  const { skeleton } = setting.model;
  const index = skeleton.shapes?.indexOf(shape) ?? -1;
  if (index < 0) return undefined;
  const at = weightAt(skeleton, index);
  const phase = setting.input([0, 1], "phase");
  return (moment, weight, pose) => {
    const cycles = every === undefined ? 0 : moment.frame / setting.fps / every + phase(moment);
    const pulse =
      every === undefined ? 1 : Math.sin(Math.PI * Math.min(1, ((cycles - Math.floor(cycles)) * every) / lasts)) ** 2;
    pose[at] = lerp(pose[at], 1, clamp(weight * pulse, 0, 1));
  };
}
