// Looking at a run's pictures, and finding the agents in them.
import { z } from "zod";
import { nameSchema } from "../index.ts";

export const PICTURE_KINDS = ["preview", "render", "ids"] as const;

const isReady = z.boolean().describe("It can be fetched now.");

export const framesSchema = z
  .object({
    resolution: z.tuple([z.int(), z.int()]),
    pixelAspect: z.number(),
    fps: z.number(),
    frames: z
      .array(z.object({ frame: z.int(), preview: isReady, render: isReady, ids: isReady }))
      .describe("Those that have, or will have, a picture."),
  })
  .meta({ id: "Frames" });

export const agentSchema = z
  .object({
    layer: z.string(),
    id: z.number(),
    character: z.string(),
    clip: z.string().nullable().describe("The one that weighs most on this frame."),
    lod: z.int(),
    prototype: z
      .string()
      .nullable()
      .describe("The path of the prim that draws it on this frame. Null until the layer has been unrolled."),
    promoted: z.boolean(),
    gltf: z.string().nullable().describe("For one that is promoted, the path of its glTF among the run's files."),
    physics: z.boolean().describe("It has the attribute `physics`, and that is not 0."),
    position: z.tuple([z.number(), z.number(), z.number()]),
    heightPx: z.number().describe("About its greatest height in the picture over the shot, hidden or not."),
    visibleFrames: z.int().nullable().describe("On how many frames it shows. Null until the cull has ended."),
  })
  .meta({ id: "Agent" });

export const frameAgentsSchema = z.object({
  agents: z
    .array(agentSchema)
    .describe("A pixel of the id image whose red, green and blue spell n shows `agents[n - 1]`."),
});

const pixel = z.number().min(-1e6).max(1e6);
const point = z.tuple([pixel, pixel], { error: "must be two numbers: [x, y]" });
const pixelText = z.string().trim().min(1).transform(Number).pipe(pixel);

export const pickQuerySchema = z.strictObject({
  x: pixelText.describe("Pixels from the left."),
  y: pixelText.describe("Pixels from the top."),
});

export const pickSchema = z.object({ agent: agentSchema.nullable().describe("Null for the set and the sky.") });

export const selectRequestSchema = z
  .strictObject({
    frame: z.int32().optional().describe("Only the agents that show on it."),
    point: point.optional().describe("In pixels from the top left, like `box` and `lasso`."),
    box: z.tuple([pixel, pixel, pixel, pixel], { error: "must be two corners: [x, y, x, y]" }).optional(),
    lasso: z.array(point).min(3).max(2000).optional(),
    layer: nameSchema.optional(),
    character: nameSchema.optional(),
    tallerThan: z.number().min(0).optional().describe("Of `heightPx`, like `shorterThan`."),
    shorterThan: z.number().min(0).optional(),
    visibleFewerThan: z.int().min(1).optional().describe("Of `visibleFrames`."),
  })
  .refine(
    ({ point, box, lasso }) => [point, box, lasso].filter(Boolean).length <= 1,
    "takes one of point, box and lasso",
  )
  .refine(({ frame, point, box, lasso }) => frame !== undefined || !(point ?? box ?? lasso), {
    path: ["frame"],
    message: "is required with a point, a box or a lasso",
  })
  .describe("The agents that meet every condition.");

export const selectionSchema = z
  .object({ count: z.int(), layers: z.array(z.object({ layer: z.string(), ids: z.array(z.number()) })) })
  .meta({ id: "Selection" });

export type PictureKind = (typeof PICTURE_KINDS)[number];
export type Frames = z.input<typeof framesSchema>;
export type Agent = z.input<typeof agentSchema>;
export type SelectRequest = z.output<typeof selectRequestSchema>;
export type Selection = z.input<typeof selectionSchema>;
