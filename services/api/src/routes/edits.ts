import type { Routes } from "./routes.ts";

export const editRoutes: Routes = async () => {};
