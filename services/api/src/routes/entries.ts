// The routes that rigs and library assets have in common.

import {
  bless,
  getEntry,
  getVersion,
  type Kind,
  listEntries,
  listVersions,
  redistribution,
} from "@crowdfarm/production";
import { entryNameSchema } from "@crowdfarm/spec";
import {
  blessRequestSchema,
  entriesQuerySchema,
  entryQuerySchema,
  entrySchema,
  pageOf,
  redistributeRequestSchema,
  versionsQuerySchema,
  versionText,
} from "@crowdfarm/spec/api";
import { z } from "zod";
import { answerOrder, makesBatch } from "./batches.ts";
import type { Routes } from "./routes.ts";

interface Family {
  kind: Kind;
  path: string;
  tag: string;
  /** In operation ids. */
  noun: string;
  versionSchema: z.ZodObject;
}

export const entryParams = z.object({ name: entryNameSchema });

export function addEntryRoutes(...[app, { studio }, family]: [...Parameters<Routes>, Family]): void {
  const { kind, path, tag, noun, versionSchema } = family;
  const tags = [tag];
  const ofEntry = { tags, params: entryParams };
  const [read, submit] = [{ role: "read" }, { role: "submit" }] as const;

  app.get(
    path,
    {
      schema: {
        tags,
        operationId: `list${noun}s`,
        summary: "All of them, by name",
        querystring: entriesQuerySchema,
        response: { 200: pageOf(entrySchema) },
      },
      config: read,
    },
    ({ caller, query }) => listEntries(studio, caller, kind, query),
  );

  app.get(
    `${path}/:name`,
    {
      schema: {
        ...ofEntry,
        operationId: `get${noun}`,
        summary: "Its blessed and highest versions",
        querystring: entryQuerySchema,
        response: { 200: entrySchema },
      },
      config: read,
    },
    ({ caller, params, query }) => getEntry(studio, caller, { kind, ...params, ...query }),
  );

  app.get(
    `${path}/:name/versions`,
    {
      schema: {
        ...ofEntry,
        operationId: `list${noun}Versions`,
        summary: "Its versions, the highest first",
        querystring: versionsQuerySchema,
        response: { 200: pageOf(versionSchema) },
      },
      config: read,
    },
    ({ caller, params, query }) => listVersions<object>(studio, caller, { kind, ...params, show: query.show }, query),
  );

  app.get(
    `${path}/:name/versions/:version`,
    {
      schema: {
        tags,
        operationId: `get${noun}Version`,
        summary: "One version",
        params: entryParams.extend({ version: versionText }),
        querystring: entryQuerySchema,
        response: { 200: versionSchema },
      },
      config: read,
    },
    ({ caller, params: { name, version }, query }) =>
      getVersion<object>(studio, caller, { kind, name, ...query }, version),
  );

  app.post(
    `${path}/:name/bless`,
    {
      schema: {
        ...ofEntry,
        operationId: `bless${noun}`,
        summary: "Make a version the one that shots follow. An older one rolls back. It runs nothing.",
        body: blessRequestSchema,
        response: { 200: entrySchema },
      },
      config: submit,
    },
    ({ caller, params, body }) => bless(studio, caller, { kind, ...params, show: body.show }, body.version),
  );

  app.post(
    `${path}/:name/redistribute`,
    {
      schema: {
        ...ofEntry,
        operationId: `redistribute${noun}`,
        summary: "Run every shot that matches on a version, as a batch",
        body: redistributeRequestSchema,
        ...makesBatch,
      },
      config: submit,
    },
    (request, reply) =>
      answerOrder(
        studio,
        redistribution(studio, request.caller, kind, request.params.name, request.body),
        request,
        reply,
      ),
  );
}
