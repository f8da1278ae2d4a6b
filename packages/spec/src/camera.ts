import { LIMITS, theLimit } from "@crowdfarm/common";
import { assetSchema, coordinate, labelSchema, positive, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";
import { frameSchema, keysOf } from "./time.ts";

const side = z
  .int()
  .min(1)
  .max(LIMITS.imageSide, `is over ${theLimit("imageSide", "pixels a side")}`);
const millimetres = z.number().min(0.01).max(100_000);
const shutterEnd = z.number().min(-1).max(1);

const key = z
  .strictObject({
    frame: frameSchema,
    position: vec3,
    lookAt: vec3,
    focalLength: millimetres.optional(),
    roll: coordinate.default(0),
  })
  .refine(({ position, lookAt }) => position.some((value, axis) => value !== lookAt[axis]), {
    path: ["lookAt"],
    message: "must differ from the position",
  });

const FILE_FIELDS = ["name", "startFrame", "rotationOrder"] as const;

export const cameraSchema = z
  .strictObject({
    resolution: z.tuple([side, side], { error: "must be two whole numbers: [width, height]" }).default([1920, 1080]),
    focalLength: millimetres.optional(),
    horizontalAperture: millimetres.optional(),
    verticalAperture: millimetres.optional(),
    apertureOffset: z
      .tuple([coordinate, coordinate], { error: "must be two numbers: [x, y]" })
      .optional()
      .describe("By default a USD file's, or else [0, 0]."),
    pixelAspect: z.number().min(0.1).max(10).default(1),
    clippingRange: z
      .tuple([positive, positive], { error: "must be two distances: [near, far]" })
      .refine(([near, far]) => near < far, "must go from near to far")
      .optional(),
    shutter: z
      .tuple([shutterEnd, shutterEnd], { error: "must be two numbers of frames: [open, close]" })
      .refine(([open, close]) => open <= 0 && close >= 0, "must open at or before 0, and close at or after 0")
      .refine(([open, close]) => close - open <= 1, "must be open for at most one frame")
      .optional()
      .describe("By default a USD file's, or else [-0.25, 0.25]."),
    keys: keysOf(key).optional(),
    asset: assetSchema.optional(),
    name: labelSchema.optional(),
    startFrame: frameSchema.optional(),
    rotationOrder: z.enum(["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"]).optional(),
  })
  .superRefine((camera, context) => {
    if ((camera.keys === undefined) === (camera.asset === undefined)) {
      context.addIssue({ code: "custom", message: "needs either keys or an asset" });
    }
    for (const field of FILE_FIELDS) {
      if (camera.asset !== undefined || camera[field] === undefined) continue;
      context.addIssue({ code: "custom", path: [field], message: "is only for a camera with an asset" });
    }
  });

export type CameraSpec = z.infer<typeof cameraSchema>;
