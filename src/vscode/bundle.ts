/** Builds `dist/`: the extension as one file, and the licences of all the code that is in it. */

import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const { metafile } = buildSync({
  entryPoints: ["extension.ts"],
  outdir: "dist",
  platform: "node",
  external: ["vscode"],
  bundle: true,
  minify: true,
  metafile: true,
});

const packageFolders = new Set<string>();
for (const input of Object.keys(metafile.inputs)) {
  const folder = input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/);
  if (folder) {
    packageFolders.add(folder[0]);
  }
}

let licences = readFileSync("../../LICENSE-MIT", "utf8");
for (const folder of packageFolders) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (!file) {
    throw new Error(`${folder} has no licence file`);
  }
  licences += `\n\n${folder}:\n\n${readFileSync(`${folder}/${file}`, "utf8")}`;
}
writeFileSync("dist/LICENSES.txt", licences);
