import type { Studio } from "@crowdfarm/production";
import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";
import type { Access } from "../access.ts";

/** A group of routes whose handlers are typed by their schemas. */
export type Routes = FastifyPluginAsyncZod<{ studio: Studio; access?: Access }>;
