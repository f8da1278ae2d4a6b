import pino from "pino";
import { expect, it } from "vitest";
import { hidingSecrets } from "./secrets.ts";

const env = {
  CROWDFARM_ADMIN_TOKEN: 'first"admin\\token',
  CROWDFARM_DATABASE_URL: "postgresql://farm:p%40ss-of-postgres@db/farm?password=second-password",
  CROWDFARM_REDIS_URL: "redis://:30@cache",
  AWS_SECRET_ACCESS_KEY: "wJalr/EXAMPLE+key",
};

function logged(fields, message) {
  let line;
  const write = (text) => {
    line = text;
  };
  pino(hidingSecrets(env), { write }).info(fields, message);
  return JSON.parse(line);
}

it.each([
  [env.CROWDFARM_ADMIN_TOKEN, "[secret]"],
  [env.CROWDFARM_DATABASE_URL, "postgresql://farm:[secret]@db/farm?password=[secret]"],
  ["p@ss-of-postgres", "[secret]"],
  [env.CROWDFARM_REDIS_URL, "redis://:[secret]@cache"],
  [env.AWS_SECRET_ACCESS_KEY, "[secret]"],
  [`AKIA${"X".repeat(16)}`, "[secret]"],
  [`cft_${"a1".repeat(32)}`, "[secret]"],
  ["http://farm:7420/v1/runs?user=ana@studio took 30 ms", "http://farm:7420/v1/runs?user=ana@studio took 30 ms"],
])("logs %s as %s, in a message, a field and an error", (text, shown) => {
  const line = logged({ field: { text }, err: new Error(text) }, `With ${text}.`);
  expect(line).toMatchObject({ level: 30, msg: `With ${shown}.`, field: { text: shown }, err: { message: shown } });
});

it("hides a password of any length that Redis refused", () => {
  const err = Object.assign(new Error("WRONGPASS"), { command: { name: "auth", args: ["30"] } });
  expect(logged({ err }, "Refused").err.command).toEqual({ name: "auth", args: "[secret]" });
});
