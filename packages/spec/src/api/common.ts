import { z } from "zod";

export const time = z.codec(z.iso.datetime(), z.date(), {
  decode: (text) => new Date(text),
  encode: (date) => date.toISOString(),
});

export const faultSchema = z.object({
  field: z.string().describe("Such as `layers[0].clips[1]`. Empty for the document as a whole."),
  message: z.string(),
});

export const problemSchema = z
  .object({
    type: z.string(),
    title: z.string(),
    status: z.number(),
    detail: z.string(),
    errors: z.array(faultSchema),
  })
  .meta({ id: "Problem", description: "An RFC 9457 problem document" });

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({
    items: z.array(item),
    next: z.string().nullable().describe("The `cursor` of the next page, or null on the last."),
  });
}

export const pageQuerySchema = z.strictObject({
  cursor: z.string().optional().describe("The `next` of the page before."),
  limit: z.coerce.number().int().min(1).max(1000).default(100),
});

export const changedSince = z.iso
  .datetime({ offset: true, error: "must be a time such as 2026-03-01T09:30:00Z" })
  .transform((text) => new Date(text))
  .refine((date) => date.getUTCFullYear() >= 1 && date.getUTCFullYear() <= 9999, "must be in the years 1 to 9999")
  .optional()
  .describe("Only what has changed since this `asOf`.");

export function changesOf<Item extends z.ZodType>(item: Item) {
  return pageOf(item).extend({ asOf: time.describe("Pass that of a list's first page as the next `changedSince`.") });
}

export const meta = z.record(z.string(), z.unknown());

/** Begins each query parameter that filters by a key of `meta`. The API gathers them under `meta`, prefix and all. */
export const META_PREFIX = "meta.";

export const metaFilter = z
  .record(z.string(), z.string({ error: "must be given once" }), { error: "is written meta.KEY=VALUE" })
  .describe("Any number of `meta.KEY=VALUE`, such as `meta.trackerId=4711`.")
  .optional()
  .transform((given = {}) =>
    Object.fromEntries(Object.entries(given).map(([key, value]) => [key.slice(META_PREFIX.length), value])),
  );

export type Problem = z.input<typeof problemSchema>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}
