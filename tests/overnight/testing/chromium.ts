import { chromium } from "playwright-core";
import { onPath } from "../../support/needs.ts";

/** The one on the PATH, with none of its own calls to the network. */
export function launchChromium() {
  return chromium.launch({
    executablePath: onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}
