import { type Command, Option } from "commander";
import { json, name, names } from "../flags.ts";

export function addTokenCommands(token: Command): void {
  const tokens = () => import("../commands/tokens.ts");
  token
    .command("create")
    .description("print a new token's secret, which is shown only this once")
    .argument("<user>", "whom runs and the audit record will name", name)
    .addOption(new Option("--role <role>", "what it may do").choices(["read", "submit", "admin"]).makeOptionMandatory())
    .addOption(new Option("--show <name>", "limit it to this show; repeat it for more").argParser(names))
    .addOption(json())
    .action(async (user, options) => (await tokens()).create(user, options));
  token
    .command("list")
    .description("list the tokens, without their secrets")
    .addOption(json())
    .action(async (options) => (await tokens()).list(options));
  token
    .command("revoke <id>")
    .description("end a token at once")
    .addOption(json())
    .action(async (id, options) => (await tokens()).revoke(id, options));
}
