import { type Fields, fieldsOf } from "../../../model/json";
import type { ClientCommand } from "./command";
import type { Launch } from "./launch";

const ROOT_RELATIVE_RULE = /^(Read|Edit)\(\/(?!\/)/;

/** In a settings file, `/path` starts at the file's folder. Settings that leave their file must say so outright. */
export function anchoredAt(folder: string, settings: Fields): Fields {
  const prefix = folder.replace(/[*?[\]]/g, "\\$&").replace(/\/$/, "");
  const anchor = (rule: unknown): unknown =>
    typeof rule === "string" ? rule.replace(ROOT_RELATIVE_RULE, (_, tool) => `${tool}(/${prefix}/`) : rule;
  const lists = Object.entries(fieldsOf(settings.permissions)).map(([key, value]) => [
    key,
    Array.isArray(value) ? value.map(anchor) : value,
  ]);
  return lists.length === 0 ? settings : { ...settings, permissions: Object.fromEntries(lists) };
}

/** Lists add up, ours first. */
function joinLists(ours: Fields, theirs: Fields): Fields {
  const joined = Object.entries(ours).map(([key, items]) => [key, [items, theirs[key] ?? []].flat()]);
  return { ...theirs, ...Object.fromEntries(joined) };
}

/** The client keeps only its last `--settings`, so the two must become one. Ours win where both set a value. */
function joinSettings(ours: Fields, theirs: Fields): Fields {
  const lists = ["hooks", "permissions", "sandbox"].filter((key) => key in ours);
  const maps = ["env", "enabledPlugins"].filter((key) => key in ours);
  return {
    ...theirs,
    ...ours,
    ...Object.fromEntries(maps.map((key) => [key, { ...fieldsOf(theirs[key]), ...fieldsOf(ours[key]) }])),
    ...Object.fromEntries(lists.map((key) => [key, joinLists(fieldsOf(ours[key]), fieldsOf(theirs[key]))])),
  };
}

/** Their rules come last, so that a stray parenthesis in one cannot swallow the stage's. */
export function mergeLaunch(launch: Launch, { given }: ClientCommand, settings: Fields): Launch {
  return {
    ...launch,
    allowedTools: [...launch.allowedTools, ...given.allowedTools.filter(Boolean)],
    disallowedTools: [...launch.disallowedTools, ...given.disallowedTools.filter(Boolean)],
    permissionMode: given.permissionMode.at(-1) || launch.permissionMode,
    settings: joinSettings(launch.settings, settings),
  };
}
