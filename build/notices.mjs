import { readdirSync, readFileSync } from "node:fs";

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((candidate) => /^licen[sc]e/i.test(candidate));
  if (!file) throw new Error(`${name} has no licence file, so it cannot be bundled.`);
  const text = readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r\n", "\n").trim();
  return `${"=".repeat(80)}\n${name} ${version} (${license})\n\n${text}\n`;
}

/** The bundles drop their libraries' licence comments, and the licences require a copy to go with the code. */
export function thirdPartyNotices(files) {
  const folders = [...files].flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  return ["stagefence's bundles contain these libraries.\n", ...[...new Set(folders)].sort().map(noticeOf)].join("\n");
}
