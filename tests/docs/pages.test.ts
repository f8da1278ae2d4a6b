import { existsSync } from "node:fs";
import path from "node:path";
import { buildProgram } from "@crowdfarm/cli/program";
import { describe, expect, it } from "vitest";
import { root } from "../support/needs.ts";
import { blocksOf, isRun, PAGES, RUN_PAGES, readPage } from "./pages.ts";
import { anchorOf } from "./reference/markdown.ts";

const withoutBlocks = (page) => readPage(page).replace(/^```.*?^```$/gms, "");
const anchorsOf = (page) => [...withoutBlocks(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));
const linksOf = (page) =>
  [...withoutBlocks(page).matchAll(/\]\(([^)\s:]+)\)/g)].map(([, link]) => {
    const [file, anchor] = link.split("#");
    return { link, anchor, target: file ? path.join(path.dirname(page), file) : page };
  });

describe.each(PAGES)("%s", (page) => {
  it("links only to files and headings that exist", () => {
    const isBroken = ({ target, anchor }) =>
      !existsSync(path.join(root, target)) || (anchor && !anchorsOf(target).includes(anchor));
    expect(linksOf(page).filter(isBroken)).toEqual([]);
  });

  it("names only commands, flags and scripts that exist", () => {
    const text = readPage(page);
    const code = [...blocksOf(page).map((block) => block.text), ...(withoutBlocks(page).match(/`[^`]+`/g) ?? [])].join(
      "\n",
    );
    for (const [line, words] of code.matchAll(/(?:^|`|\$\()crowdfarm ([a-z][^`#\n|)]*)/gm)) {
      let command = buildProgram("0");
      for (const word of words.trim().split(/\s+/)) {
        if (command.commands.length > 0) command = command.commands.find((own) => own.name() === word);
        else if (word.startsWith("--"))
          expect(
            command.options.map(({ long }) => long),
            line,
          ).toContain(word);
        expect(command, line).toBeDefined();
      }
    }
    const files = [...text.matchAll(/\b(?:tests|packages|services|scripts|examples)\/[\w/.-]+\.\w+/g)].flat();
    expect(files.filter((file) => !existsSync(path.join(root, file)))).toEqual([]);
  });
});

it("has every page in the README's table, and every command in a test", () => {
  const listed = linksOf("README.md").map(({ target }) => target);
  expect(PAGES.filter((page) => page !== "README.md" && !listed.includes(page))).toEqual([]);
  const others = PAGES.filter((page) => !Object.values(RUN_PAGES).flat().includes(page));
  expect(others.flatMap(blocksOf).filter(isRun)).toEqual([]);
});
