import { InputError } from "@crowdfarm/common";

export class NotFoundError extends InputError {}

/** The request is well formed, but does not fit what has happened so far. */
export class ConflictError extends InputError {}

/** The shot is not at the revision that the submitter started from. */
export class StaleRevisionError extends InputError {}
