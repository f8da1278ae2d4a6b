import { decodeText, LIMITS, theLimit } from "@crowdfarm/common";
import { errorCodes, type FastifyInstance } from "fastify";
import { HttpError } from "./problems.ts";

/** Reads a body as JSON whatever its type, since `curl -d` calls it a form. No body counts as `{}`. */
export function acceptJson(app: FastifyInstance): void {
  app.addContentTypeParser("*", { parseAs: "buffer", bodyLimit: LIMITS.bodyBytes }, (_request, body, done) =>
    done(null, body),
  );
  app.addHook("preValidation", async (request) => {
    const text = request.body instanceof Uint8Array ? decodeText(request.body).trim() : "";
    try {
      request.body = JSON.parse(text || "{}");
    } catch {
      throw new HttpError(400, 'The body is not JSON. Send an object, such as {"name": "value"}.');
    }
  });
  app.setErrorHandler((error) => {
    if (!(error instanceof errorCodes.FST_ERR_CTP_BODY_TOO_LARGE)) throw error;
    throw new HttpError(413, `The body is over ${theLimit("bodyBytes")}.`);
  });
}
