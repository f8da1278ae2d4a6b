// The last guard against a secret in a log. No message of ours holds one, but a library's error or a user's slip may.

import { unescape as unescapeQuery } from "node:querystring";
import { FARM_VARIABLES } from "./settings.ts";

const HIDDEN = "[secret]";

const URL_VARIABLES = [...FARM_VARIABLES, "AWS_ENDPOINT_URL"];
const SECRET_VARIABLES = [
  "CROWDFARM_ADMIN_TOKEN",
  "CROWDFARM_TOKEN",
  "PGPASSWORD",
  "AWS_SECRET_ACCESS_KEY",
  "AWS_SESSION_TOKEN",
];

/** A shorter one is likely to stand in other text too, where hiding it would spoil the line and give it away. */
const SHORTEST = 8;

/** crowdfarm's tokens, AWS's key ids, and the password of any URL. */
const KNOWN_FORMS =
  /cft_[0-9a-f]{16,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|(?<=:\/\/[^\s:/@"\\]{0,200}:)[^\s/"\\]{1,500}(?=@)/g;

function passwordsOf(url: string | undefined): string[] {
  if (!url || !URL.canParse(url)) return [];
  const { password, searchParams } = new URL(url);
  return [password, unescapeQuery(password), ...searchParams.getAll("password")];
}

/** Gives a function that hides secrets in a line of JSON. */
export function secretHider(env: NodeJS.ProcessEnv): (line: string) => string {
  const secrets = [
    ...SECRET_VARIABLES.map((name) => env[name]?.trim() ?? ""),
    ...URL_VARIABLES.flatMap((name) => passwordsOf(env[name])),
  ]
    .filter((secret) => secret.length >= SHORTEST)
    .map((secret) => JSON.stringify(secret).slice(1, -1))
    .sort((a, b) => b.length - a.length);
  return (line) => secrets.reduce((text, secret) => text.replaceAll(secret, HIDDEN), line).replace(KNOWN_FORMS, HIDDEN);
}

/** For pino. The error for a refused Redis command carries its arguments, and those of AUTH are the password. */
export function hidingSecrets(env: NodeJS.ProcessEnv) {
  return { redact: { paths: ["err.command.args"], censor: HIDDEN }, hooks: { streamWrite: secretHider(env) } };
}
