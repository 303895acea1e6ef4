// Bundles the page into target/playground/.

import { defineConfig } from "vite";

export default defineConfig({
  // Every address is relative, so that the page works under any path.
  base: "./",
  build: {
    outDir: "../../target/playground",
    emptyOutDir: true,
    chunkSizeWarningLimit: 1000,
    license: { fileName: "licenses.txt" },
    // The browsers that have `light-dark()`, on which the themes rest.
    target: ["chrome123", "firefox120", "safari17.5"],
  },
});
