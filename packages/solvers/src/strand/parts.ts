import type { Agents } from "@crowdfarm/crowd";
import type { Choice, Spread } from "../fields.ts";
import { drawFrom, drawWeighted } from "../random.ts";
import type { CastClip, CastMember, SolverInput } from "../solver.ts";
import type { StrandParams } from "./plan.ts";

/** The number of the band at each end. */
export const END_BAND = -1;
const PACE: Spread = [0.9, 1.1];
const HOLDING_CLIP = /cling/i;

/** What an agent does: its clip, seconds into it on frame 0, its playback rate, and its metres a second. */
export interface Part {
  clip: CastClip | undefined;
  start: number;
  rate: number;
  speed: number;
}

/** For agents in these bands. */
export function partsOf({ params, cast, random }: SolverInput<StrandParams>, agents: Agents, bands: number[]): Part[] {
  const [clipOf, phaseOf, paceOf] = ["clip", "phase", "speed"].map(random);
  const repertoires = cast.map((member) => ({
    ends: listed(member, params.ends.clips) ?? holdingClips(member),
    bands: params.bands.map(({ clips }) => listed(member, clips) ?? member.clips),
  }));
  return bands.map((band, agent) => {
    const id = agents.ids[agent];
    const repertoire = repertoires[agents.character[agent]];
    const clips = band === END_BAND ? repertoire.ends : repertoire.bands[band];
    const clip = clips.at(drawWeighted(clips, clipOf(id)));
    const pace = drawFrom(PACE, paceOf(id));
    const own = (clip?.gait?.speed ?? 0) * agents.scale[agent];
    const speed = band === END_BAND ? 0 : drawFrom(params.bands[band].speed ?? own * pace, paceOf(id));
    return { clip, start: phaseOf(id) * (clip?.clip.duration ?? 0), rate: own && speed ? speed / own : pace, speed };
  });
}

function listed({ named }: CastMember, choice: Choice | undefined): CastClip[] | undefined {
  return choice?.map(({ name, weight }) => ({ ...(named.get(name) as CastClip), weight }));
}

function holdingClips({ clips, model }: CastMember): CastClip[] {
  const own = model.clips.map((clip, index): CastClip => ({ index, clip, gait: clip.gait, weight: 1 }));
  const holding = [...clips, ...own].find(({ alias, clip }) => HOLDING_CLIP.test(alias ?? clip.name));
  return holding ? [holding] : clips;
}
