import { deflateSync } from "node:zlib";
import type { Clip, Model } from "@crowdfarm/character";
import { InputError } from "@crowdfarm/common";
import type { JobContext, Outputs } from "@crowdfarm/farm/graph";
import type { Vec3 } from "@crowdfarm/geometry";
import { FaultMeter } from "@crowdfarm/motion";
import type { ClipMeasures } from "@crowdfarm/spec";
import { readData, writeData } from "../data.ts";
import { loadModel } from "../prepare/load.ts";
import { type SurveyParams, tilesOutput } from "./plan.ts";
import { TilePainter } from "./tile-painter.ts";

type Finding = { gap: string } | ClipMeasures;

/** The output `survey`. */
export interface Survey {
  /** Of the built character. */
  bytes: number;
  findings: Finding[];
  warnings: string[];
}

/** One clip on one character. Null for a gap. */
export type Tile = (ClipMeasures & { seconds: number; deflated: Uint8Array }) | null;

/** None for a character that is no upright humanoid. */
function meterOf(model: Model): FaultMeter | undefined {
  try {
    return new FaultMeter(model);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** To a tenth of a millimetre. A speed that the spec states is the one that agents will go at. */
function measure(meter: FaultMeter, clip: Clip, speed: number | undefined): ClipMeasures {
  const played = speed === undefined ? clip : { ...clip, gait: { period: clip.duration, plant: 0, speed } };
  const { footSlide, armDepth } = meter.measure(played);
  const rounded = (metres: number) => Math.round(metres * 1e4) / 1e4;
  return { footSlide: rounded(footSlide), penetration: rounded(armDepth) };
}

/** Tinted as one of its agents might be. Its hash picks the tint, since its name is in no key. */
function dressed(model: Model, sha256: string): Model {
  const tint = model.palette?.[Number.parseInt(sha256.slice(0, 4), 16) % model.palette.length];
  if (!tint) return model;
  const dye = (color: Vec3) => color.map((value, channel) => value * tint[channel]) as Vec3;
  return { ...model, materials: model.materials.map((own) => (own.tinted ? { ...own, color: dye(own.color) } : own)) };
}

/** Measures and draws each of one character's clips. */
export async function survey(context: JobContext<SurveyParams>): Promise<Outputs> {
  const { clips, tile, frames, groupSize } = context.params;
  const model = await loadModel(context, "character");
  const painter = await TilePainter.open(dressed(model, context.inputs.character.model.sha256), tile);
  const meter = meterOf(model);
  const findings: Finding[] = [];
  const outputs: Outputs = {};
  for (let group = 0; group * groupSize < clips.length; group++) {
    const tiles = clips.slice(group * groupSize, (group + 1) * groupSize).map((wanted): Tile => {
      if ("gap" in wanted) {
        findings.push(wanted);
        return null;
      }
      const unmade = model.gaps?.find(({ clip }) => clip === wanted.name);
      if (unmade) {
        findings.push({ gap: unmade.reason });
        return null;
      }
      const clip = model.clips.find(({ name }) => name === wanted.name);
      if (!clip) throw new Error(`the character has no clip ${wanted.name}`);
      const measures = meter ? measure(meter, clip, wanted.speed) : { footSlide: null, penetration: null };
      findings.push(measures);
      return { ...measures, seconds: clip.duration, deflated: deflateSync(painter.paint(clip, frames), { level: 1 }) };
    });
    outputs[tilesOutput(group)] = await writeData(context, tiles);
  }
  const gaps = findings.filter((finding) => "gap" in finding);
  context.log(`${findings.length - gaps.length} of ${findings.length} clips play`);
  const warnings = await readData<string[]>(context, "character", "warnings");
  const found: Survey = { bytes: context.inputs.character.model.bytes, findings, warnings };
  return { ...outputs, survey: await writeData(context, found) };
}
