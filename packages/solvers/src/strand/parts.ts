import type { Agents } from "@crowdfarm/crowd";
import { clipNamed } from "../creep/clips.ts";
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
    ends: listed(member, params.ends.clips, "ends.clips") ?? holdingClips(member),
    bands: params.bands.map(({ clips }, i) => listed(member, clips, `bands[${i}].clips`) ?? member.clips),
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

function listed(member: CastMember, choice: Choice | undefined, field: string): CastClip[] | undefined {
  return choice?.map(({ name, weight }) => ({ ...clipNamed(member, name, field), weight }));
}

function holdingClips(member: CastMember): CastClip[] {
  const names = [...member.clips.flatMap(({ alias }) => alias ?? []), ...member.model.clips.map(({ name }) => name)];
  const name = names.find((name) => HOLDING_CLIP.test(name));
  return name === undefined ? member.clips : [clipNamed(member, name, "ends")];
}
