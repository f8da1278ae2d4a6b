import path from "node:path";
import { fileURLToPath } from "node:url";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";

/** The build puts every module directly in dist/, beside this. An API that is run from its source has no page. */
const FOLDER = fileURLToPath(new URL("./dashboard", import.meta.url));

/** The page may load and call nothing but this service. Its pictures are fetched with a token, and so are blobs. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' blob: data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

/** Serves the web page at `/`, and at every path under `/ui/` so that a link to one of its views can be opened. */
export async function serveDashboard(app: FastifyInstance): Promise<void> {
  app.addHook("onRequest", async (_request, reply) => {
    reply.headers({
      "content-security-policy": POLICY,
      "x-content-type-options": "nosniff",
      "referrer-policy": "same-origin",
    });
  });
  // Each is named by its content.
  await app.register(fastifyStatic, {
    root: path.join(FOLDER, "assets"),
    prefix: "/ui/assets/",
    suppressWarning: true,
    immutable: true,
    maxAge: "1y",
  });
  const page = (_request: FastifyRequest, reply: FastifyReply) =>
    reply.header("cache-control", "no-cache").sendFile("index.html", FOLDER, { cacheControl: false });
  for (const url of ["/", "/ui/*"]) app.get(url, { schema: { hide: true } }, page);
}
