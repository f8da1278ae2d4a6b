import { createToken, listTokens, revokeToken } from "@crowdfarm/production";
import {
  identitySchema,
  newTokenSchema,
  pageOf,
  pageQuerySchema,
  tokenRequestSchema,
  tokenSchema,
} from "@crowdfarm/spec/api";
import { z } from "zod";
import { acceptJson } from "../json-body.ts";
import { HttpError } from "../problems.ts";
import type { Routes } from "./routes.ts";

const tags = ["Access"];
const config = { role: "admin", wholeFarm: true } as const;

export const tokenRoutes: Routes = async (app, { studio, access }) => {
  acceptJson(app);

  app.get(
    "/me",
    {
      schema: {
        tags,
        operationId: "getMe",
        summary: "The caller's user, role and shows",
        response: { 200: identitySchema },
      },
      config: { role: "read" },
    },
    ({ caller: { user, role, shows } }) => ({ user, role, shows }),
  );

  app.post(
    "/tokens",
    {
      schema: {
        tags,
        operationId: "createToken",
        summary: "Make a token",
        body: tokenRequestSchema,
        response: { 201: newTokenSchema },
      },
      config,
    },
    async ({ caller, body, log }, reply) => {
      if (access?.kind !== "token") {
        throw new HttpError(
          409,
          "The local profile asks for no token, so one would limit nobody. Use the farm profile.",
        );
      }
      const made = await createToken(studio, caller, body);
      log.info({ tokenId: made.id, name: made.name, role: made.role, user: caller.user }, "Token made");
      return reply.code(201).header("cache-control", "no-store").send(made);
    },
  );

  app.get(
    "/tokens",
    {
      schema: {
        tags,
        operationId: "listTokens",
        summary: "Tokens, newest first, without their secrets",
        querystring: pageQuerySchema,
        response: { 200: pageOf(tokenSchema) },
      },
      config,
    },
    ({ query }) => listTokens(studio, query),
  );

  app.post(
    "/tokens/:id/revoke",
    {
      schema: {
        tags,
        operationId: "revokeToken",
        summary: "Revoke a token, and end its event streams",
        params: z.object({ id: z.string() }),
        response: { 200: tokenSchema },
      },
      config,
    },
    async ({ caller, params, log }) => {
      const token = await revokeToken(studio, caller, params.id);
      log.info({ tokenId: token.id, name: token.name, user: caller.user }, "Token revoked");
      return token;
    },
  );
};
