import { isRecord } from "@crowdfarm/common";
import { applyRig, formatFrames, frameRangeSchema, needsOf, type Param, type Rig } from "@crowdfarm/spec";

/** A new shot that meets a rig's needs, with stand-ins for the artist to replace. */
export function startingShot(show: string, shot: string, rig: Pick<Rig, "name" | "params" | "needs" | "template">) {
  const required = Object.entries(rig.params).filter(([, param]) => param.default === undefined);
  const isRigs = (field: string, name: string) =>
    [rig.template[field]].flat().some((entry) => Object(entry).name === name);
  const needs = needsOf(rig).filter(({ field, name }) => !isRigs(field, name));
  const named = (wanted: string) => needs.filter(({ field }) => field === wanted).map(({ name }) => name);
  const set = named("set").map((name) => ({ name, box: [60, 0.2, 60], position: [0, -0.1, 0] }));
  const curves = named("curves").map((name, i) => ({
    name,
    points: [
      [-20, 0, -5 * i],
      [20, 0, -5 * i],
    ],
  }));
  const frames = framesFor(applyRig({}, rig).spec);
  return {
    show,
    shot,
    frames: formatFrames(frames),
    camera: { resolution: [1280, 720], keys: [{ frame: frames[0], position: [0, 6, 30], lookAt: [0, 1, 0] }] },
    rig: {
      name: rig.name,
      ...(required.length > 0 && {
        params: Object.fromEntries(required.map(([name, param]) => [name, standIn(param)])),
      }),
    },
    ...(set.length > 0 && { set }),
    ...(curves.length > 0 && { curves }),
  };
}

const USUAL_FRAMES = Array.from({ length: 24 }, (_, i) => 1001 + i);

/** A shot must hold the frames that its rig previews and renders, and lie within those that it simulates. */
function framesFor({ preview, render, layers }: Record<string, unknown>): number[] {
  const framesOf = (range: unknown) => frameRangeSchema.safeParse(range).data;
  const wanted = [preview, render].flatMap((stage) => framesOf(Object(stage).frames) ?? []);
  const simulated = [layers].flat().flatMap((layer) => {
    const { range, offset = 0 } = isRecord(layer) ? Object(layer.time) : {};
    const frames = framesOf(range);
    return frames ? [new Set(frames.map((frame) => frame - offset))] : [];
  });
  const isSimulated = (frame: number) => simulated.every((frames) => frames.has(frame));
  const choices = [USUAL_FRAMES, wanted, [...(simulated[0] ?? [])].filter(isSimulated).slice(0, USUAL_FRAMES.length)];
  const fits = (frames: number[]) =>
    frames.length > 0 && frames.every(isSimulated) && wanted.every((frame) => frames.includes(frame));
  return [...new Set(choices.find(fits) ?? USUAL_FRAMES)].sort((a, b) => a - b);
}

function standIn({ type, options, min = -Infinity, max = Infinity }: Param): unknown {
  const within = (value: number) => Math.min(Math.max(value, min), max);
  if (options) return type === "list" ? [options[0]] : options[0];
  const values = {
    integer: Math.min(Math.ceil(within(1)), Math.floor(max)),
    number: within(1),
    boolean: true,
    string: "name",
    vector: [0, 0, 0].map(within),
    list: ["idle"],
    asset: "builtin:human",
  };
  return values[type];
}
