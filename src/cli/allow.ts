import type { Command } from "commander";
import { describePass } from "../fence/command";
import { stateFolder } from "../state/folders";
import { grantPass } from "../state/passes";
import { thisMachine } from "../system/disk";
import { projectRoot } from "./open";
import { plainLines, print } from "./output";

function allow(code: string): void {
  const machine = thisMachine();
  print(plainLines(describePass(grantPass(stateFolder(machine, projectRoot(machine)), code, Date.now()))));
}

export function register(program: Command): void {
  program
    .command("allow")
    .description("let one refused call through, once")
    .argument("<code>", "the code that was shown with the refusal")
    .action(allow);
}
