import type { Studio } from "@crowdfarm/production";
import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";

/** A group of routes whose handlers are typed by their schemas. */
export type Routes = FastifyPluginAsyncZod<{ studio: Studio }>;
