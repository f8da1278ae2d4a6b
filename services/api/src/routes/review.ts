import type { Routes } from "./routes.ts";

export const reviewRoutes: Routes = async () => {};
