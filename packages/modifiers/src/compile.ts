// The rig prims of Yen et al. (2018): a few small nodes in place of a full rig, run only when a pose is asked for.
import { type Model, whichLoop } from "@crowdfarm/character";
import { InputError, makeRandom, quote, remembering, suggest } from "@crowdfarm/common";
import { type Agents, type Modifiers, type Moment, stackDepthOf } from "@crowdfarm/crowd";
import { clamp, lerp } from "@crowdfarm/geometry";
import { findHumanoid } from "@crowdfarm/motion/humanoid";
import { additive } from "./additive.ts";
import { bend } from "./bend.ts";
import { expression } from "./expression.ts";
import { lookAt } from "./look-at.ts";
import type { Input, Node, Setting } from "./node.ts";
import type { Modifier, Value } from "./plan.ts";
import { swing } from "./swing.ts";

/** A layer's modifiers as plain data, with all that they depend on. */
export interface ModifierStack {
  modifiers: Modifier[];
  blend: Modifiers["blend"];
  layer: string;
  seed: number;
  fps: number;
  /** By character, the file's own name for each clip that the modifiers name and it has. */
  clips: [character: string, names: [asked: string, own: string][]][];
}

function nodeOf(modifier: Exclude<Modifier, { type: "timeWarp" }>, setting: Setting): Node | undefined {
  switch (modifier.type) {
    case "lookAt":
      return lookAt(modifier, setting);
    case "additive":
      return additive(modifier, setting);
    case "swing":
      return swing(modifier, setting);
    case "bend":
      return bend(modifier, setting);
    case "expression":
      return expression(modifier, setting);
  }
}

/** Made of rigid parts, and not a humanoid. */
function isProp({ lods, skeleton }: Model): boolean {
  return lods[0].every(({ influences }) => influences === 1) && !findHumanoid(skeleton);
}

/**
 * One for each character. Throws an `InputError` that names the modifier which does not fit one. A prop that it does not
 * fit is passed over, so long as it fits some character.
 */
export function compileModifiers(stack: ModifierStack, agents: Agents, models: Model[]): Modifiers[] {
  const random = makeRandom(stack.seed, stack.layer);
  /** Each agent's number, which is drawn once. */
  const drawsFor = remembering((purpose: string) => {
    const draw = random(purpose);
    return agents.ids.map((id) => draw(id));
  });
  const clipNames = new Map(stack.clips);
  const misfits = stack.modifiers.map(() => 0);
  return models.map((model, character) => {
    const name = agents.characters[character];
    const ownNames = new Map(clipNames.get(name));
    const clip = (asked: string) => {
      const index = model.clips.findIndex((own) => own.name === ownNames.get(asked));
      return index < 0 ? undefined : index;
    };
    const compiled = stack.modifiers.map((modifier, place) => {
      const input = (value: Value, purpose: string) =>
        inputOf(value, agents, () => drawsFor(`modifier ${place} ${purpose}`));
      try {
        const [weight, only] = [input(modifier.weight, "weight"), modifier.with?.map(clip)];
        if (modifier.type === "timeWarp") return { weight, only, seconds: input(modifier.seconds, "seconds") };
        return { weight: gated(weight, only, model), node: nodeOf(modifier, { model, fps: stack.fps, input, clip }) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        if (isProp(model) && ++misfits[place] < models.length) return { weight: () => 0 };
        throw new InputError(`modifiers[${place}] of ${quote(stack.layer)}: ${quote(name)} ${error.message}`);
      }
    });
    // Strides keep to the ground, and a clip that plays once would wrap round in its middle.
    const warps: boolean[] = [];
    const canWarp = (index: number) => {
      warps[index] ??= !model.clips[index].gait && whichLoop(model, [model.clips[index]])[0];
      return warps[index];
    };
    return {
      blend: stack.blend,
      timeShift(moment, index) {
        let shift = 0;
        for (const { weight, only, seconds } of compiled)
          if (seconds && (!only || only.includes(index)) && canWarp(index)) shift += weight(moment) * seconds(moment);
        return shift;
      },
      apply(moment, pose) {
        for (const { weight, node } of compiled) {
          const amount = node ? weight(moment) : 0;
          if (amount !== 0) node?.(moment, amount, pose);
        }
      },
    };
  });
}

function inputOf(value: Value, agents: Agents, drawAll: () => Float64Array): Input {
  if (typeof value === "number") return () => value;
  if (Array.isArray(value)) {
    const [draws, [low, high]] = [drawAll(), value];
    return ({ agent }) => lerp(low, high, draws[agent]);
  }
  const { attribute, times, plus, limits: [low, high] = [Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY] } = value;
  const read = attributeOf(agents, attribute);
  return (moment) => clamp(read(moment) * times + plus, low, high);
}

function attributeOf({ attributes, frameAttributes }: Agents, name: string): Input {
  const index = frameAttributes.indexOf(name);
  if (index >= 0) return ({ agent, state }) => state.attributes[agent * frameAttributes.length + index];
  const numeric = attributes.filter(({ values }) => !Array.isArray(values));
  const values = numeric.find((attribute) => attribute.name === name)?.values;
  if (values) return ({ agent }) => values[agent] as number;
  const known = [...numeric.map((attribute) => attribute.name), ...frameAttributes];
  throw new InputError(`has no attribute ${quote(name)} that is a number. ${suggest(name, known)}`);
}

/** Times the share of the pose that some clips have. */
function gated(weight: Input, clips: (number | undefined)[] | undefined, { clips: all }: Model): Input {
  if (!clips) return weight;
  const isNamed = Uint8Array.from(all, (_, clip) => Number(clips.includes(clip)));
  return (moment: Moment) => {
    const { state, agent } = moment;
    const depth = stackDepthOf(state);
    let share = 0;
    for (let at = agent * depth; at < (agent + 1) * depth; at++)
      if (isNamed[state.clips[at]]) share += state.weights[at];
    return share === 0 ? 0 : share * weight(moment);
  };
}
