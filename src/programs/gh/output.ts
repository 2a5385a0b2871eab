// What `--jq` prints, where GitHub's own rules for a field fix its shape.
import { flatten, hole, join, joinAll, token, type Word } from "../../model/word";
import { valuesOf } from "../spec/argv";
import type { Recogniser } from "../spec/invocation";

const FIELD = /^(?:\.\[\d*\](?: ?\| ?)?)?\.([\w.]+)(?: \/\/ empty)?$/;
const NUMBER_FIELD = /^(?:number|databaseId)$/;
/** Not `headRefName`: whoever opens a pull request chooses it. */
const NAME_FIELD =
  /^(?:(?:head|base)RefOid|headSha|baseRefName|nameWithOwner|owner\.login|defaultBranchRef\.name|url)$/;
const TOKEN_FIELD = /^(?:(?:head|base)RefOid|headSha|(?:head|base)\.sha|(?:owner\.|headRepositoryOwner\.)?login)$/;

function fieldValue(field: string, isRepository: boolean): Word | undefined {
  if (NUMBER_FIELD.test(field)) return hole(field, "number");
  if (field === "nameWithOwner" || field === "full_name") return join(token("OWNER"), "/", token("REPO"));
  return TOKEN_FIELD.test(field) || (isRepository && field === "name") ? token(field) : undefined;
}

/** Fields of one object and the slashes between them: `.owner.login + "/" + .name`, `"\(.owner.login)/\(.name)"`. */
function oneLine(filter: string, isRepository: boolean): Word | undefined {
  const isTemplate = /^"\\\(\.[\w.]+\)(?:\/\\\(\.[\w.]+\))*"$/.test(filter);
  const parts = isTemplate ? filter.replace(/["\\()]/g, "").split("/") : filter.split(/ ?\+ ?"\/" ?\+ ?/);
  const values = parts.map((part) => (part.startsWith(".") ? fieldValue(part.slice(1), isRepository) : undefined));
  return values.every((value) => value !== undefined) ? joinAll(values, "/") : undefined;
}

export const printsField: Recogniser = (base, parsed) => {
  if (base.role !== "reader" || parsed.doubtful.length > 0) return base;
  const filter = flatten(valuesOf(parsed, "--jq").at(-1) ?? []);
  const field = FIELD.exec(filter)?.[1] ?? "";
  const [group, verb] = parsed.positionals.map(({ word }) => flatten(word));
  if (group === "api") {
    // An endpoint that returns a user's file could hold any text under these names.
    const isRecord = /^\/?(?:user|repos\/[^/]+\/[^/]+(?:\/pulls\/[^/]+)?)$/.test(verb ?? "");
    return isRecord ? { ...base, printsText: oneLine(filter, false) } : base;
  }
  const prints = NUMBER_FIELD.test(field) ? "number" : NAME_FIELD.test(field) ? "revision" : undefined;
  return { ...base, prints, printsText: verb === "view" ? oneLine(filter, group === "repo") : undefined };
};
