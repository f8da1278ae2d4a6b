import { decodeText, LIMITS, theLimit } from "@crowdfarm/common";
import { parseSpecText, SpecError } from "@crowdfarm/spec";
import { errorCodes, type FastifyInstance } from "fastify";
import type { ZodType } from "zod";
import { faultsError, HttpError } from "./problems.ts";

export const DOCUMENT_TYPES = ["application/json", "application/yaml"];

/** For bodies that are or hold specs. JSON is YAML, so whatever a client calls its body, one parser reads it. */
export function acceptDocument(app: FastifyInstance): void {
  app.addContentTypeParser("*", { parseAs: "buffer", bodyLimit: LIMITS.specBytes }, (_request, body, done) =>
    done(null, body),
  );
  app.addHook("preValidation", async (request) => {
    if (request.method !== "POST") return;
    try {
      const schema = request.routeOptions.schema?.body as ZodType | undefined;
      const document = parseSpecText(request.body instanceof Uint8Array ? decodeText(request.body) : "", schema);
      request.body = document ?? (schema ? {} : document);
    } catch (error) {
      throw error instanceof SpecError ? faultsError(400, error.faults) : error;
    }
  });
  app.setErrorHandler((error) => {
    if (!(error instanceof errorCodes.FST_ERR_CTP_BODY_TOO_LARGE)) throw error;
    throw new HttpError(413, `The spec is over ${theLimit("specBytes")}. Upload bulk data as an asset.`);
  });
}
