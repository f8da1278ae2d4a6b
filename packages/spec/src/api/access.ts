import { z } from "zod";
import { nameSchema } from "../index.ts";
import { pageQuerySchema, time } from "./common.ts";

/** Each may do all that those before it may. */
export const ROLES = ["read", "submit", "admin"] as const;

export const tokenRequestSchema = z.strictObject({
  name: nameSchema.describe("The user, as runs and the audit record name them."),
  role: z.enum(ROLES),
  shows: z.array(nameSchema).min(1).nullish().describe("The only shows that it may see. Without this, all."),
});

export const tokenSchema = z
  .object({
    id: z.string(),
    name: z.string(),
    role: z.enum(ROLES),
    shows: z.array(z.string()).nullable().describe("Null for all."),
    createdAt: time,
    revokedAt: time.nullable(),
  })
  .meta({ id: "Token" });

export const identitySchema = tokenSchema
  .pick({ role: true, shows: true })
  .extend({ user: z.string() })
  .meta({ id: "Identity" });

export const newTokenSchema = tokenSchema.extend({ token: z.string().describe("The secret. It is shown only here.") });

export const auditEntrySchema = z
  .object({
    id: z.string(),
    time,
    user: z.string(),
    action: z.string().describe("Such as `submit`, `cancel`, `priority`, `drain` or `create-token`."),
    show: z.string().nullable().describe("Null for what concerns the whole farm."),
    target: z.string().describe("A run's id, a worker's name or a token's id."),
    detail: z.record(z.string(), z.unknown()),
  })
  .meta({ id: "AuditEntry" });

export const auditQuerySchema = pageQuerySchema.extend({
  show: nameSchema.optional(),
  user: nameSchema.optional(),
  run: z.string().optional(),
});

export type Role = (typeof ROLES)[number];
export type Identity = z.input<typeof identitySchema>;
export type TokenRequest = z.input<typeof tokenRequestSchema>;
export type Token = z.input<typeof tokenSchema>;
export type NewToken = z.input<typeof newTokenSchema>;
export type AuditEntry = z.input<typeof auditEntrySchema>;
export type AuditQuery = Partial<z.output<typeof auditQuerySchema>>;
