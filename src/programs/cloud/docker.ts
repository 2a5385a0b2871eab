import { flatten, literal, prefixOf, textOf, type Word } from "../../model/word";
import { amountsTo, asForeign } from "../spec/amend";
import { optionsNamed, valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";

/** With `--entrypoint`, what follows the image is that program's arguments. */
export const runsEntrypoint: Recogniser = (base, parsed) => {
  const entrypoint = valuesOf(parsed, "--entrypoint").at(-1);
  if (!entrypoint || entrypoint.length === 0) return base;
  const argv: Word[] = [entrypoint, ...parsed.operands.slice(1)];
  const others = base.actions.filter(({ kind }) => kind !== "command");
  return { ...base, actions: [...others, { kind: "command", argv, remote: true }] };
};

const SHORT_FORMS: Readonly<Record<string, string>> = { "image rm": "rmi", "image ls": "images", "container ls": "ps" };

const UPLOADS = /^(?:(?:compose|manifest|plugin) )?(?:alpha )?(?:push|publish)$|^buildx imagetools create$/;

/** podman takes these after any subcommand. They name its helper programs and the folders that it writes in. */
const PODMAN_SETTINGS = /^--(?:root|runroot|runtime|conmon|hooks-dir|tmpdir|volumepath|network-c|storage-)/;

/** Whatever uploads to a registry is `docker push`, and `docker container rm` is `docker rm`. */
export const recogniseDocker: Recogniser = (base, parsed) => {
  const [group, verb, ...rest] = parsed.positionals.map(({ word }) => word);
  const program = prefixOf(base.reading.program);
  const path = parsed.positionals.flatMap(({ word, place }) => (place === "subcommand" ? [textOf(word)] : []));
  const pushes =
    optionsNamed(parsed, "--push").some(({ value }) => textOf(value) !== "false") ||
    valuesOf(parsed, "--output", "--set").some((output) => /type=registry|push=true/.test(flatten(output))) ||
    UPLOADS.test(path.join(" "));
  if (pushes && `${program} ${path.join(" ")}` !== "docker push") {
    return amountsTo(program.startsWith("podman") ? amountsTo(base, "podman push") : base, "docker push");
  }
  const isMoved = parsed.options.some(({ names }) => PODMAN_SETTINGS.test(names[0] ?? ""));
  if (base.role === "reader" && isMoved) return asForeign(base);
  if (!verb || !/^(?:image|container)$/.test(textOf(group) ?? "")) return base;
  const short = SHORT_FORMS[`${textOf(group)} ${textOf(verb)}`];
  const flags = parsed.options.filter(({ value }) => !value).map(({ names }) => literal(names[0] ?? ""));
  return amountsTo(base, program, [short ? literal(short) : verb, ...flags, ...rest]);
};
