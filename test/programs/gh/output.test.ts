import { expect, test } from "vitest";
import { showWord } from "../../../src/model/word";
import { invoke } from "../../../src/programs/invoke";
import { NOWHERE } from "../../../src/programs/spec/nowhere";
import { wordsOf } from "../outline";

test.each([
  ["gh repo view --json nameWithOwner -q .nameWithOwner", "OWNER/REPO"],
  [`gh repo view --json owner,name -q '.owner.login + "/" + .name'`, "owner.login/name"],
  [String.raw`gh repo view --json owner,name -q '"\(.owner.login)/\(.name)"'`, "owner.login/name"],
  ["gh pr view --json headRefOid --jq .headRefOid", "headRefOid"],
  ["gh api repos/o/r/pulls/1 -q .head.sha", "head.sha"],
  ["gh pr view --json headRefName -q .headRefName", undefined],
  ["gh release view --json name -q .name", undefined],
  ["gh api repos/o/r/contents/a.json -q .login", undefined],
])("%s prints %s", (command, expected) => {
  const { printsText } = invoke(wordsOf(command), NOWHERE);
  expect(printsText && showWord(printsText)).toBe(expected);
});
