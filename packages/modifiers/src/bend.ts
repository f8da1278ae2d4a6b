import { DEGREES, turnAbout } from "@crowdfarm/geometry";
import { Chain } from "./chain.ts";
import { jointsOf, type Node, type Setting } from "./node.ts";
import type { ModifierOf } from "./plan.ts";

/** Leans a spine into a turn, or curls a body or a tail round it. Each joint takes an equal share. */
export function bend(modifier: ModifierOf<"bend">, setting: Setting): Node {
  const joints = jointsOf(setting.model, modifier.joints, ({ spine, hips }) => (spine.length > 0 ? spine : [hips]));
  const chain = new Chain(setting.model.skeleton, joints, new Map(joints.map((joint) => [joint, 1 / joints.length])));
  const degrees = setting.input(modifier.degrees, "degrees");
  const turn = new Float64Array(4);
  return (moment, weight, pose) => {
    const radians = weight * degrees(moment) * DEGREES;
    // The left is +X, which a head reaches by turning backwards about Z.
    if (modifier.axis === "lean") turnAbout(2, -radians, turn);
    else turnAbout(1, radians, turn);
    chain.pose(pose).turn(turn, pose);
  };
}
