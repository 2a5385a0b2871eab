import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/e2e/**", "test/**/*.long.test.ts"],
    globalSetup: "test/support/build-first.ts",
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
