import { problemSchema } from "@crowdfarm/spec/api";
import swagger, { type SwaggerTransform } from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import type { FastifyContextConfig, FastifyInstance, FastifySchema } from "fastify";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import { z } from "zod";
import type { Access } from "./access.ts";
import { PROBLEM_TYPE } from "./problems.ts";

const problem = (description: string) => ({ description, content: { [PROBLEM_TYPE]: { schema: problemSchema } } });

const FAILURES = { "4xx": problem("What is wrong"), "5xx": problem("The service failed, or what it needs is away") };
const UNCHANGED = { 304: z.undefined().describe("The answer's `ETag` is among those in `If-None-Match`") };

function describeAccess({ role, wholeFarm }: FastifyContextConfig = {}): string | undefined {
  return role && `Needs the role \`${role}\`${wholeFarm ? ", and a token that is not limited to shows" : ""}.`;
}

function transformWith(extra: FastifySchema, { isTagged = true } = {}): SwaggerTransform {
  return (document) => {
    const { method, config } = document.route;
    const schema = { ...document.schema, ...extra };
    const unchanged = isTagged && method === "GET" && document.url.startsWith("/v1/") ? UNCHANGED : {};
    const response = Object.assign({ ...unchanged, ...FAILURES }, schema.response);
    const description = [schema.description, describeAccess(config)].filter(Boolean).join(" ") || undefined;
    const url = document.url.replace(/\*$/, ":path");
    return jsonSchemaTransform({ ...document, url, schema: { ...schema, description, response } });
  };
}

/** Answers gain fields in later releases, so a client that is generated from this document must allow them. */
function tidy<Document>(document: Document): Document {
  const leaveOpen = (key: string, value: unknown) => (key === "additionalProperties" && !value ? undefined : value);
  return JSON.parse(JSON.stringify(document), (key, value) => {
    // Each named schema is also written as a request would send it, which none does.
    if (/^[A-Z]\w+Input$/.test(key)) return undefined;
    return key === "responses" || key === "components" ? JSON.parse(JSON.stringify(value, leaveOpen)) : value;
  });
}

/** A route's `config`, for the parts of its schema that are documented here but checked or written by its handler. */
export function documented(extra: FastifySchema, options?: { isTagged: boolean }) {
  return { swaggerTransform: transformWith(extra, options) };
}

/** Serves /openapi.json and /docs for the routes that are registered after it. */
export async function describeApi(app: FastifyInstance, access: Access, version: string): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: "3.1.0",
      info: {
        title: "crowdfarm",
        version,
        description: "A shot spec goes in, a render-ready OpenUSD crowd comes out.",
      },
      components: { securitySchemes: { token: { type: "http", scheme: "bearer" } } },
      security: access.kind === "token" ? [{ token: [] }] : [],
    },
    transform: transformWith({}),
    transformObject: (document) => tidy(jsonSchemaTransformObject(document)),
  });
  await app.register(swaggerUi, {
    routePrefix: "/docs",
    // Without the bar that bears Fastify's logo and loads other documents.
    uiConfig: { layout: "BaseLayout" },
    theme: { title: "crowdfarm API" },
    staticCSP:
      "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
  });
  app.get("/openapi.json", { schema: { hide: true } }, () => app.swagger());
}
