import { nameSchema, vec3 } from "@crowdfarm/solvers/plan";
import { z } from "zod";

/** A guide for solvers, whose points are joined by straight lines. It is not drawn. */
export const curveSchema = z.strictObject({
  name: nameSchema,
  points: z
    .array(vec3)
    .min(2)
    .refine(
      (points) => points.some(([x, y, z]) => x !== points[0][0] || y !== points[0][1] || z !== points[0][2]),
      "must not all be in one place",
    ),
  closed: z.boolean().default(false),
});
