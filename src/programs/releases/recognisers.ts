import { flatten, textOf } from "../../model/word";
import { amountsTo } from "../spec/amend";
import { valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";

/** For a tool whose whole job is what other commands do. A dry run is not those commands. */
export function does(...commands: readonly string[]): Recogniser {
  return (base) =>
    base.publishes && !base.rehearses ? commands.reduce((sofar, command) => amountsTo(sofar, command), base) : base;
}

/** For a build tool that takes any number of tasks, of which some publish: `mvn clean deploy`. */
export function publishesBy(task: Pick<RegExp, "test">): Recogniser {
  return (base, { operands }) =>
    operands.some((word) => task.test(flatten(word))) ? { ...base, publishes: true } : base;
}

/** The release plugin only shows its steps with `-DdryRun`. No other goal heeds that. */
export const rehearsesMavenRelease: Recogniser = (base, parsed) => {
  const settings = valuesOf(parsed, "--define").filter((word) => /^dryRun\b/.test(flatten(word)));
  const isDry = settings.length > 0 && settings.every((word) => /^dryRun(?:=true)?$/.test(textOf(word) ?? ""));
  const onlyReleases = parsed.operands.every((word) => /^(?:clean|release:\w+)$/.test(textOf(word) ?? ""));
  return base.publishes && isDry && onlyReleases ? { ...base, rehearses: true } : base;
};

/** skopeo also copies to a folder or an archive. Its last operand says where. */
export const copiesToRegistry: Recogniser = (base, { operands }) => ({
  ...base,
  publishes: !/^(?:dir|oci|oci-archive|docker-archive|docker-daemon|containers-storage):/.test(
    flatten(operands.at(-1) ?? []),
  ),
});

/** goreleaser builds without releasing when it is told to skip that step. */
export const skipsPublishing: Recogniser = (base, parsed) =>
  valuesOf(parsed, "--skip").some((steps) => textOf(steps)?.split(",").includes("publish"))
    ? { ...base, rehearses: true }
    : base;
