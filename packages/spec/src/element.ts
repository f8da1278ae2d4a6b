import { rootSpawnSchema } from "@crowdfarm/place/plan";
import { nameSchema } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { curveSchema } from "./curve.ts";
import { elementLayerSchema } from "./layer.ts";
import { setPieceSchema } from "./set-piece.ts";
import { unbrokenRange } from "./time.ts";

/** A small scene in a space and a time of its own, which is simulated once and placed many times. */
export const elementSchema = z.strictObject({
  name: nameSchema,
  frames: unbrokenRange
    .transform((frames): [first: number, last: number] => [frames[0], frames[frames.length - 1]])
    .prefault("1-240"),
  set: z.array(setPieceSchema).default([]),
  curves: z.array(curveSchema).default([]),
  hull: z.array(nameSchema).optional().describe("The set pieces that make it a building. By default all."),
  layers: z.array(elementLayerSchema).default([]),
  spawn: z.array(rootSpawnSchema).max(1000).default([]),
});

export type ElementSpec = z.infer<typeof elementSchema>;
