// The names in a document that has not been checked yet.
import { isRecord } from "@crowdfarm/common";
import { nameSchema } from "@crowdfarm/solvers/plan";

function nameIn(document: unknown, field: string): string | undefined {
  return nameSchema.safeParse(isRecord(document) ? document[field] : undefined).data;
}

export const showOf = (document: unknown) => nameIn(document, "show");
export const shotOf = (document: unknown) => nameIn(document, "shot");
