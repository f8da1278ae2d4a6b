// With --update, this writes docs/reference. Without, it fails where a page has fallen behind the code.

import { openTestApi } from "@crowdfarm/api/testing";
import { expect, it } from "vitest";
import { apiPage } from "./reference/api-page.ts";
import { cliPage } from "./reference/cli-page.ts";
import { specPage } from "./reference/spec-page.ts";

it("has a reference of the spec", () => expect(specPage()).toMatchFileSnapshot("../../docs/reference/spec.md"));

it("has a reference of the commands", () => expect(cliPage()).toMatchFileSnapshot("../../docs/reference/cli.md"));

it("has a reference of the routes", async () => {
  const api = await openTestApi();
  const document = await api.get("/openapi.json").finally(() => api.close());
  await expect(apiPage(document)).toMatchFileSnapshot("../../docs/reference/api.md");
});
