import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.long.test.ts"],
    exclude: ["test/e2e/**"],
    globalSetup: "test/support/build-first.ts",
    testTimeout: 600_000,
    hookTimeout: 300_000,
  },
});
