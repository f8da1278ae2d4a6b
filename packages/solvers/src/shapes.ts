// Outlines on the ground, as a spec gives them.
import { z } from "zod";
import { coordinate, nameSchema, positive, vec3 } from "./fields.ts";

const groundPoint = z.union([z.tuple([coordinate, coordinate]), vec3], { error: "must be [x, z] or [x, y, z]" });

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

export const areaSchema = z
  .strictObject({
    ...shapeFields,
    exclude: z.array(shapeSchema).default([]),
    ground: nameSchema.optional(),
    along: nameSchema.optional(),
    width: positive.optional(),
  })
  .refine((shape) => outlines(shape) <= 1, "takes only one of size, radius and polygon")
  .refine(
    (shape) => outlines(shape) > 0 || (shape.ground ?? shape.along) !== undefined,
    "needs a size, radius, polygon, ground or curve to lie along",
  )
  .refine(({ along, width }) => (along === undefined) === (width === undefined), "takes along and width together")
  .refine(centerIsUsed, UNUSED_CENTER);

export type Area = z.infer<typeof areaSchema>;

export function areaNeeds(area: Area | undefined) {
  return {
    setPieces: area?.ground === undefined ? [] : [{ field: "area.ground", name: area.ground }],
    curves: area?.along === undefined ? [] : [{ field: "area.along", name: area.along }],
  };
}
