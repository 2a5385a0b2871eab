import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/e2e/**/*.test.ts"],
    globalSetup: ["test/support/build-first.ts", "test/e2e/rig/global-setup.ts"],
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
