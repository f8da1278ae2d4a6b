import { quote, suggest } from "@crowdfarm/common";
import { z } from "zod";
import { choiceOf, countSchema, lookFields, nameSchema, positive, spreadOf } from "../fields.ts";
import { named, namesSchema, preRollSchema } from "../moving-fields.ts";
import { areaNeeds, areaSchema, centerIsUsed, outlines, type Shape, shapeFields, UNUSED_CENTER } from "../shapes.ts";
import type { SolverPlan } from "../solver-plan.ts";

const LARGEST_GROUP = 8;

const seconds = z.number().min(0).max(1e6);
const weight = z.number().positive().max(1e9).default(1);

function placeWith<Fields extends z.ZodRawShape>(own: Fields) {
  return z
    .strictObject({ ...shapeFields, ...own })
    .refine((place) => outlines(place as Shape) === 1, "needs one of size, radius or polygon")
    .refine((place) => centerIsUsed(place as Shape), UNUSED_CENTER);
}

const path = z
  .array(z.union([nameSchema, z.array(nameSchema).min(1)], { error: "must be a name, or a list of names" }))
  .min(1);

const groupSize = nameSchema.refine(
  (size) => /^[1-9]$/.test(size) && Number(size) <= LARGEST_GROUP,
  `must be from 1 to ${LARGEST_GROUP}`,
);

const fields = {
  count: countSchema.default(0),
  area: areaSchema.optional(),
  speed: spreadOf(z.number().min(0.05).max(20)).default([1.2, 1.5]),
  goals: z.array(placeWith({ name: nameSchema, wait: spreadOf(seconds).default(0), weight })).default([]),
  exits: z.array(placeWith({ name: nameSchema, weight })).default([]),
  lanes: z
    .array(
      z.strictObject({ curve: nameSchema, width: positive.default(2), twoWay: z.boolean().default(false), weight }),
    )
    .default([]),
  path: path.optional(),
  emitters: z
    .array(
      placeWith({
        rate: z.number().positive().max(10_000),
        count: countSchema.optional(),
        startFrame: z.int().optional(),
        path: path.optional(),
      }),
    )
    .default([]),
  groups: z
    .strictObject({
      sizes: choiceOf(groupSize).prefault({ 1: 5, 2: 3, 3: 1.5, 4: 0.5 }),
      talk: z.number().min(0).max(1).default(0.2),
      talkFor: spreadOf(seconds.min(1)).default([10, 30]),
    })
    .optional(),
  obstacles: namesSchema.optional(),
  preRoll: preRollSchema.default(5),
  set: z.array(nameSchema).optional(),
  radius: z.number().min(0.001).max(100).optional(),
  maxStep: z.number().min(0).max(100).optional(),
  maxSlope: z.number().min(0).max(80).default(40),
  ...lookFields,
};

export type WalkParams = z.infer<z.ZodObject<typeof fields>>;
export type Path = z.infer<typeof path>;

export const walkPlan: SolverPlan<typeof fields> = {
  version: 2,
  fields,
  defaultClips: [/idle/i, /walk/i, /run|jog/i, /talk/i],
  fault(params) {
    const { count, area, goals = [], exits = [], lanes = [], emitters = [] } = params;
    const names = [...goals, ...exits].map(({ name }) => name).concat(lanes.map(({ curve }) => curve));
    const repeated = names.find((name, i) => names.indexOf(name) < i);
    if (repeated !== undefined) return `${quote(repeated)} names two of its goals, exits and lanes. Rename one`;
    if (!count && !area && emitters.length === 0) return "needs a count and an area, or emitters";
    if (count && !area && lanes.length === 0) return "needs an area or lanes for its count to start in";
    if (!area && names.length === 0) return "has nowhere to go. Give it goals, exits, lanes or an area to wander in";
    const paths = [params, ...emitters].map(({ path = [] }, i) =>
      pathFault(i === 0 ? "path" : `emitters[${i - 1}].path`, path, names, exits),
    );
    return paths.find((fault) => fault !== undefined);
  },
  needs({ area, set, lanes = [], obstacles }) {
    const { setPieces, curves } = areaNeeds(area);
    return {
      wholeSet: set === undefined,
      setPieces: [...setPieces, ...named("set", set)],
      curves: [...curves, ...lanes.map(({ curve }, i) => ({ field: `lanes[${i}].curve`, name: curve }))],
      layers: named("obstacles", obstacles),
    };
  },
  agentCount: ({ count, emitters, preRoll }, _, seconds) =>
    emitters.reduce((sum, emitter) => sum + mostEmitted(emitter, preRoll + seconds), count),
};

export function mostEmitted({ rate, count }: WalkParams["emitters"][number], seconds: number): number {
  return Math.min(count ?? Number.POSITIVE_INFINITY, Math.ceil(rate * seconds) + LARGEST_GROUP);
}

function pathFault(field: string, steps: Path, names: string[], exits: { name: string }[]): string | undefined {
  const unknown = steps.flat().find((name) => !names.includes(name));
  if (unknown !== undefined) {
    return `${field} names ${quote(unknown)}, which is none of its goals, exits and lanes. ${suggest(unknown, names)}`;
  }
  const early = steps.slice(0, -1).find((step) => [step].flat().every((name) => exits.some((it) => it.name === name)));
  return early && `${field} goes on after the exit ${quote([early].flat()[0])}, where walkers leave. Put it last`;
}
