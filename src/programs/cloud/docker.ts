import { foldersUpFrom, parentOf, resolvePath } from "../../model/path";
import { flatten, HOLE_MARK, join, literal, prefixOf, textOf, unflatten, type Word } from "../../model/word";
import { extended } from "../spec/actions";
import { amountsTo, asForeign, inTurn } from "../spec/amend";
import { hasOption, optionsNamed, valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";
import { beneath, kindOf, lastName, pathFrom } from "../spec/paths";
import { readTree } from "../spec/sweeps";
import { at, listOf, parseYaml } from "../tasks/yaml";
import { accessing, chosen, currentChoices, noteChoice, settingsText, storedSetting, verbOf } from "./access";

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
const inPlainSpelling: Recogniser = (base, parsed) => {
  const [group, verb, ...rest] = parsed.positionals.map(({ word }) => word);
  const program = prefixOf(base.reading.program);
  const path = parsed.positionals.flatMap(({ word, place }) => (place === "subcommand" ? [textOf(word)] : []));
  const pushes =
    optionsNamed(parsed, "--push").some(({ value }) => textOf(value) !== "false") ||
    valuesOf(parsed, "--output", "--set").some((output) => /type=registry|push=true/.test(flatten(output))) ||
    UPLOADS.test(path.join(" "));
  if (pushes) {
    const published = { ...base, publishes: true };
    if (`${program} ${path.join(" ")}` === "docker push") return published;
    return amountsTo(program.startsWith("podman") ? amountsTo(published, "podman push") : published, "docker push");
  }
  const isMoved = parsed.options.some(({ names }) => PODMAN_SETTINGS.test(names[0] ?? ""));
  if (base.role === "reader" && isMoved) return asForeign(base);
  if (!verb || !/^(?:image|container)$/.test(textOf(group) ?? "")) return base;
  const short = SHORT_FORMS[`${textOf(group)} ${textOf(verb)}`];
  const flags = parsed.options.filter(({ value }) => !value).map(({ names }) => literal(names[0] ?? ""));
  return amountsTo(base, program, [short ? literal(short) : verb, ...flags, ...rest]);
};

const CONTEXT = "docker context";

/** The daemon that it speaks to: by option, by variable or by the current context. */
const accessesDaemon: Recogniser = (base, parsed, runContext) => {
  const verb = verbOf(parsed);
  const given =
    chosen(parsed, "--context", runContext) ?? chosen(parsed, "--host", runContext, "DOCKER_CONTEXT", "DOCKER_HOST");
  const folder = chosen(parsed, "--config", runContext, "DOCKER_CONFIG") ?? literal(`${runContext.home}/.docker`);
  const stored = (): Word | undefined =>
    storedSetting(join(folder, "/config.json"), /"currentContext"\s*:\s*"([^"]*)"/, runContext);
  const isQuery = parsed.specs.at(-1)?.is === "reader" && !parsed.strangeSubcommand;
  const changes = !isQuery && !/^(?:context|login|logout|$)/.test(verb);
  const access = base.role === "reader" ? "read" : changes ? "change" : "local";
  const notes = verb === "context use" ? noteChoice(CONTEXT, parsed.operands[0], runContext) : [];
  const targets = given ? [given] : currentChoices(CONTEXT, runContext, stored);
  return accessing(extended(base, notes), verb.includes(HOLE_MARK) ? undefined : access, targets);
};

export const recogniseDocker: Recogniser = inTurn(inPlainSpelling, accessesDaemon);

/** One side of `docker cp` is `container:path`. */
export const copiesFiles: Recogniser = (base, { operands: [source, target] }, runContext) => {
  const isHere = (path: Word | undefined): path is Word =>
    path !== undefined && !/^[^/.][^/]*:|^-$/.test(flatten(path));
  const isIntoFolder = isHere(target) && kindOf(target, runContext) === "folder";
  const name = lastName(unflatten(flatten(source ?? []).replace(/^[^/]*:/, "")));
  return extended(base, [
    ...(isHere(source) ? [readTree(source, runContext)] : []),
    ...(isHere(target)
      ? [{ kind: "write", path: isIntoFolder ? beneath(target, name) : target, tree: true } as const]
      : []),
  ]);
};

const COMPOSE_FILES = ["compose", "docker-compose"].flatMap((name) =>
  ["yaml", "yml", "override.yaml", "override.yml"].map((end) => `${name}.${end}`),
);

/** `docker compose config` prints each service's `env_file`, and the variables that it takes from `.env`. */
export const printsComposeFiles: Recogniser = (base, parsed, runContext) => {
  const { cwd, files } = runContext;
  const lists = hasOption(parsed, "-q", "--quiet", "--services", "--volumes", "--profiles", "--images", "--networks");
  if (cwd === undefined || lists) return base;
  const given = valuesOf(parsed, "--file").flatMap((file) => pathFrom(cwd, file) ?? []);
  const usual = foldersUpFrom(cwd).map((folder) =>
    COMPOSE_FILES.map((name) => resolvePath(folder, name)).filter((path) => files.kind(path)),
  );
  const paths = (given.length > 0 ? given : (usual.find((found) => found.length > 0) ?? [])).flatMap((file) => {
    const text = settingsText(literal(file), runContext) ?? "";
    const services = [...(at(parseYaml(text), "services")?.entries?.values() ?? [])];
    const listed = services.flatMap((service) => listOf(at(service, "env_file")));
    const named = listed
      .flatMap((entry) => (at(entry, "path") ?? entry).text ?? [])
      .map((name) => literal(resolvePath(parentOf(file), name)));
    const interpolates =
      (text.includes("$") && !hasOption(parsed, "--no-interpolate")) || hasOption(parsed, "--environment");
    const own = [`${parentOf(file)}/.env`].filter((path) => files.kind(path)).map(literal);
    return [
      ...named,
      ...(interpolates ? (hasOption(parsed, "--env-file") ? valuesOf(parsed, "--env-file") : own) : []),
    ];
  });
  return extended(
    base,
    paths.map((path) => ({ kind: "read", path })),
  );
};
