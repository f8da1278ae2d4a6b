// Runs before each test file. Other modules are loaded once for many files, so they cannot add hooks as they load.
import { afterAll } from "vitest";
import { tidyUp } from "./cli.ts";

afterAll(tidyUp);
