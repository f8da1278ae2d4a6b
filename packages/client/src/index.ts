export { Client, type Upload } from "./client.ts";
export { ApiError, UnreachableError } from "./errors.ts";
