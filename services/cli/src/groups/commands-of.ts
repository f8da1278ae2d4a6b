import { Argument, type Command, type Option } from "commander";

/** Gives a function that adds a command, with its arguments and flags, to this one. */
export function commandsOf(parent: Command) {
  return (usage: string, description: string, ...inputs: (Argument | Option)[]): Command => {
    const added = parent.command(usage).description(description);
    for (const input of inputs) {
      if (input instanceof Argument) added.addArgument(input);
      else added.addOption(input);
    }
    return added;
  };
}
