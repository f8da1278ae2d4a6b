import { buildProgram } from "@crowdfarm/cli/program";
import { anchorOf, code, page, prose, table } from "./markdown.ts";

const leavesOf = (command) => (command.commands.length === 0 ? [command] : command.commands.flatMap(leavesOf));
const nameOf = (command) => (command.parent ? `${nameOf(command.parent)} ${command.name()}` : command.name());
const sentence = (text) => prose(text.replace(/^./, (first) => first.toUpperCase()));

function section(command) {
  const help = command.createHelp();
  const inputs = [
    ...command.registeredArguments
      .filter(({ description }) => description)
      .map((own) => [own.name(), help.argumentDescription(own)]),
    ...command.options.map((own) => [own.flags, help.optionDescription(own) + (own.mandatory ? " (required)" : "")]),
  ];
  return [
    `## ${nameOf(command)}`,
    `${code(`${nameOf(command)} ${command.usage()}`)}: ${prose(command.description())}.`,
    table(
      ["Input", ""],
      inputs.map(([name, text]) => [code(name), sentence(text)]),
    ),
  ];
}

export function cliPage() {
  const commands = leavesOf(buildProgram("0"));
  const link = (command) => `[${code(nameOf(command).replace("crowdfarm ", ""))}](#${anchorOf(nameOf(command))})`;
  return page(
    "# Command reference",
    "Every command and flag, as `--help` gives them. [The command line](../cli.md) has exit statuses, settings and the local profile.",
    table(
      ["Command", ""],
      commands.map((command) => [link(command), sentence(command.description())]),
    ),
    commands.map(section),
  );
}
