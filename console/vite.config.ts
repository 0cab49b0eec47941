import { defineConfig } from "vite";

// The server embeds exactly three files, by name, so images are inlined and nothing is split or hashed.
export default defineConfig({
  base: "./",
  logLevel: "warn",
  build: {
    emptyOutDir: true,
    assetsInlineLimit: () => true,
    modulePreload: false,
    rolldownOptions: { output: { entryFileNames: "console.js", assetFileNames: "console[extname]" } },
  },
});
