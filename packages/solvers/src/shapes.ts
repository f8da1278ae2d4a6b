// Outlines on the ground, as a spec gives them.
import { z } from "zod";
import { coordinate, positive, vec3 } from "./fields.ts";

export const groundPoint = z.union([z.tuple([coordinate, coordinate]), vec3], { error: "must be [x, z] or [x, y, z]" });

export const shapeFields = {
  center: groundPoint.optional(),
  size: z.tuple([positive, positive], { error: "must be two numbers: [width, depth]" }).optional(),
  radius: positive.optional(),
  polygon: z.array(groundPoint).min(3).optional(),
};

export type Shape = z.infer<z.ZodObject<typeof shapeFields>>;

export function outlines(shape: Shape): number {
  return [shape.size, shape.radius, shape.polygon].filter((outline) => outline !== undefined).length;
}

export const centerIsUsed = ({ center, size, radius }: Shape) => !center || size !== undefined || radius !== undefined;
export const UNUSED_CENTER = { path: ["center"], message: "goes only with a size or a radius" };

export const shapeSchema = z
  .strictObject(shapeFields)
  .refine((shape) => outlines(shape) === 1, "needs one of size, radius or polygon")
  .refine(centerIsUsed, UNUSED_CENTER);
