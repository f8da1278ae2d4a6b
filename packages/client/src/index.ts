export { Client, type Control, type SubmitOptions, type Upload } from "./client.ts";
export { ApiError, UnreachableError } from "./errors.ts";
