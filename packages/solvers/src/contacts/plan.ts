import { z } from "zod";
import { labelSchema, positive } from "../fields.ts";
import { namesSchema } from "../moving-fields.ts";

const patterns = z.union([labelSchema.transform((name) => [name]), z.array(labelSchema).min(1).max(256)], {
  error: "must be a joint's name, or a list of names",
});

export const contactsSchema = z.strictObject({
  tips: patterns.describe("Patterns over the names of the joints that end the chains."),
  roots: patterns.optional().describe("Patterns over the names of the joints that begin them."),
  on: namesSchema.optional(),
  reach: positive.max(1000).optional().describe("Metres, at the character's own size."),
  joints: z.int().min(1).max(64).default(3).describe("How many of a chain's joints are turned."),
});

export type Contacts = z.infer<typeof contactsSchema>;
