import { problemSchema } from "@crowdfarm/spec/api";
import swagger, { type SwaggerTransform } from "@fastify/swagger";
import swaggerUi from "@fastify/swagger-ui";
import type { FastifyInstance, FastifySchema } from "fastify";
import { jsonSchemaTransform, jsonSchemaTransformObject } from "fastify-type-provider-zod";
import type { Access } from "./access.ts";
import { PROBLEM_TYPE } from "./problems.ts";

const refusal = { description: "What is wrong", content: { [PROBLEM_TYPE]: { schema: problemSchema } } };

function transformWith(extra: FastifySchema): SwaggerTransform {
  return (route) => {
    const schema = { ...route.schema, ...extra };
    const response = Object.assign({ "4xx": refusal }, schema.response);
    return jsonSchemaTransform({ ...route, url: route.url.replace(/\*$/, ":path"), schema: { ...schema, response } });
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
export function documented(extra: FastifySchema) {
  return { swaggerTransform: transformWith(extra) };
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
    theme: { title: "crowdfarm API" },
    staticCSP:
      "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; frame-ancestors 'self'",
  });
  app.get("/openapi.json", { schema: { hide: true } }, () => app.swagger());
}
