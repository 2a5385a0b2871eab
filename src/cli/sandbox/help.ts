import type { Command } from "commander";

/** bin.ts runs the command from its own bundle; this entry is for `--help`. */
export function register(program: Command): void {
  program
    .command("sandbox")
    .description("run one command in a stage's sandbox")
    .usage("[--stage <name>] -- command [arguments...]")
    .option("--stage <name>", "the stage that the sandbox is made from; give it again to hold to several")
    .addHelpText("after", "\nExample:\n  stagefence sandbox --stage review -- npm test");
}
