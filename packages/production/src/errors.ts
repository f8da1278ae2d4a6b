import { InputError } from "@crowdfarm/common";

export class NotFoundError extends InputError {}

/** The caller's token does not allow it. */
export class ForbiddenError extends InputError {}

/** It was there, until `crowdfarm gc` removed it. */
export class GoneError extends InputError {}

/** The request is well formed, but does not fit what has happened so far. */
export class ConflictError extends InputError {}

/** The shot is not at the revision that the submitter started from. */
export class StaleRevisionError extends InputError {}
