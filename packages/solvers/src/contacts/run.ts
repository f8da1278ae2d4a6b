import { Crowd, type CrowdFrame, type Modifiers, OFFSET, OffsetList, offsetRange } from "@crowdfarm/crowd";
import { addScaled, multiplyQuatsAt, type Quat, ROTATION, rotated, type Vec3, vec3At } from "@crowdfarm/geometry";
import type { Simulation, SolverInput } from "../solver.ts";
import { chainsOf } from "./chains.ts";
import { Limbs } from "./limbs.ts";
import type { Contacts } from "./plan.ts";
import { Surfaces } from "./surfaces.ts";
import { Tip } from "./tip.ts";

/** With the pieces that it is on, and how the layer's clips will be blended. */
export type SettledContacts = Contacts & { on: string[]; blend: Modifiers["blend"] };

/** In reaches: an agent with nothing this near where its tips roughly are is not posed. */
const ROUGHLY = 1.5;

/** Plants the tips of each agent's chains on the set. */
export function withContacts(
  simulation: Simulation,
  contacts: SettledContacts,
  input: Pick<SolverInput<unknown>, "cast" | "fps" | "first" | "setPiece" | "guide" | "warn">,
): Simulation {
  const { agents, frameAt } = simulation;
  const { cast, fps } = input;
  if (contacts.on.length === 0)
    input.warn("contacts plants nothing, since no set piece is both visible and still. Name the pieces in contacts.on");
  const surfaces = new Surfaces(input, contacts.on);
  const limbsOf = cast.map((member) => new Limbs(member, chainsOf(member.model.skeleton, contacts, member.name)));
  const tipsOf = Array.from(agents.character, (character) => limbsOf[character].chains.map(() => new Tip()));
  const frames = new Map<number, CrowdFrame>();
  const plain: Modifiers = { blend: contacts.blend, timeShift: () => 0, apply() {} };
  const models = cast.map(({ model }) => model);
  const crowd = new Crowd(agents, models, frames, 0, Array<Modifiers>(cast.length).fill(plain));
  const offsets = new OffsetList();

  function plant(state: CrowdFrame, agent: number, add: (joint: number, offset: Float64Array) => void): void {
    const limbs = limbsOf[agents.character[agent]];
    const tips = tipsOf[agent];
    const scale = agents.scale[agent];
    const position = vec3At(state.positions, 3 * agent);
    const [x, y, z, w] = state.orientations.subarray(4 * agent, 4 * agent + 4);
    const [turn, back]: Quat[] = [
      [x, y, z, w],
      [-x, -y, -z, w],
    ];
    const toWorld = (place: Vec3) => addScaled(position, rotated(turn, place), scale);
    const clips = limbs.chains.map((_, chain) => limbs.read(state, agent, chain));
    const rough = clips.map(({ place }) => toWorld(place));
    const isClear = (tip: Tip, i: number) =>
      tip.isAtRest && !surfaces.isNear(rough[i], ROUGHLY * scale * limbs.chains[i].reach);
    if (tips.every(isClear)) {
      for (const [i, tip] of tips.entries()) tip.rest(rough[i]);
      return;
    }
    crowd.pose(agent, 0, 0, limbs.pose);
    limbs.place();
    const up = rotated(turn, [0, 1, 0]);
    limbs.chains.forEach((chain, i) => {
      const { root, tip, span } = limbs.ends(chain);
      const { sole, isDown, leastLift } = clips[i];
      const cue = {
        root: toWorld(root),
        tip: toWorld(tip),
        up,
        isDown,
        height: scale * tip[1],
        sole: scale * sole,
        leastLift: scale * leastLift,
        length: scale * chain.length,
        span: scale * span,
        reach: scale * chain.reach,
      };
      tips[i].step(cue, surfaces, 1 / fps);
      const shift = addScaled([0, 0, 0], rotated(back, tips[i].shift), 1 / scale);
      limbs.bend(chain, shift, rotated(back, tips[i].lean), sole, add);
    });
  }

  return {
    ...simulation,
    frameAt(frame) {
      const state = frameAt(frame);
      const earlier = state.offsets;
      frames.set(0, state);
      surfaces.moveTo(frame);
      for (let agent = 0; agent < agents.ids.length; agent++) {
        // A joint takes one offset, so what it has already goes into the new one.
        const kept = new Map<number, Float32Array>();
        const [from, to] = earlier ? offsetRange(earlier, agent) : [0, 0];
        for (let i = from; earlier && i < to; i++)
          kept.set(earlier.joints[i], earlier.values.slice(OFFSET * i, OFFSET * (i + 1)));
        if (frame >= agents.born[agent] - 1 && frame <= agents.dies[agent] + 1 && agents.scale[agent] > 0) {
          plant(state, agent, (joint, offset) => {
            const own = kept.get(joint);
            if (own) multiplyQuatsAt(offset, ROTATION, own, ROTATION, own, ROTATION);
            else offsets.add(agent, joint, offset);
          });
        }
        for (const [joint, offset] of kept) offsets.add(agent, joint, offset);
      }
      return { ...state, offsets: offsets.finish() };
    },
  };
}
