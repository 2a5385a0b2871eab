// What init, uninstall and doctor share.
import { Option } from "commander";
import { HOST_SETUPS } from "../../hosts/setup/list";
import type { Scope } from "../../hosts/setup/setup";
import { sandboxTrial } from "../../setup/sandbox";
import type { Invocation } from "../../setup/site";
import { thisMachine } from "../../system/disk";

export interface SetupOptions {
  readonly host?: string;
  readonly user?: boolean;
  readonly local?: boolean;
  readonly managed?: boolean;
  readonly dryRun?: boolean;
  readonly json?: boolean;
}

export function hostOption(): Option {
  const names = HOST_SETUPS.map(({ name }) => name);
  return new Option("--host <name>", `the agent client; ${names[0]} by default`).choices(names);
}

export function invocation({ host }: SetupOptions): Invocation {
  return { machine: thisMachine(), cwd: process.cwd(), host, sandboxTrial: sandboxTrial(__dirname) };
}

export function scopeOf({ user, local, managed }: SetupOptions): Scope {
  return managed ? "managed" : user ? "user" : local ? "local" : "project";
}
