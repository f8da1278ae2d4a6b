import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./chromium.ts";

/** This only ends a hang. */
const LIMIT_MS = 60_000;

/** `eventually(() => locator.count()).toBe(2)` asks until it is so. */
export const eventually = (read) => expect.poll(read, { timeout: LIMIT_MS });

/**
 * Starts Chromium for a suite, and gives `open(url, { token })`. Each page is a new visitor, and lasts for one test. That
 * test fails if its page throws, breaks its content security policy, or asks anything of another origin.
 */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  return async function open(url, { token = undefined, width = 1440, height = 900 } = {}) {
    const { origin } = new URL(url);
    const context = await browser.newContext({ viewport: { width, height } });
    context.setDefaultTimeout(LIMIT_MS);
    const page = await context.newPage();
    const offences = [];
    page.on("pageerror", (error) => offences.push(`It threw ${error.stack}`));
    page.on("console", (line) => /Content Security Policy/i.test(line.text()) && offences.push(line.text()));
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== origin) offences.push(`It asked for ${request.url()}`);
      if (token && request.url().includes(token)) offences.push(`It put its token in ${request.url()}`);
    });
    onTestFinished(async () => {
      await context.close();
      expect(offences).toEqual([]);
    });
    await page.goto(url);
    if (token) await signIn(page, token);
    return page;
  };
}

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** Within a page, or a part of one. */
export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const link = (within, name) => within.getByRole("link", { name, exact: true });

/** Drags files from the disk onto the middle of the page, as the system's file manager would. */
export async function drop(page, files) {
  const { width, height } = page.viewportSize();
  const browser = await page.context().newCDPSession(page);
  const drag = { x: width / 2, y: height / 2, data: { items: [], files, dragOperationsMask: 1 } };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await browser.send("Input.dispatchDragEvent", { type, ...drag });
}

/** Gives the name and the bytes of the file that an action downloads. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
