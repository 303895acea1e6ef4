// The tests drive the built page, so run `./build` first. They use the Chromium that is installed:
// the one that `CHROMIUM` names, or else the one on PATH.

import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4719;

/** The page is served from deep in a site, to show that it works under any path. */
const PATH = "/some/deep/folder/";

const address = `http://127.0.0.1:${PORT}${PATH}`;

export default defineConfig({
  testDir: "tests",
  outputDir: "../../target/playground-tests",
  workers: 1,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  use: {
    baseURL: address,
    viewport: { width: 1440, height: 900 },
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${PATH}`,
    url: address,
  },
});
