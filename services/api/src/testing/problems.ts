import { expect } from "vitest";

export function problemOf(response, status) {
  expect(response.statusCode, response.body).toBe(status);
  expect(response.headers["content-type"]).toMatch(/^application\/problem\+json/);
  expect(response.json()).toMatchObject({ status, title: expect.any(String), errors: expect.any(Array) });
  return response.json();
}
