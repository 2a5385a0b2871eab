import fc from "fast-check";
import { quote } from "shell-quote";
import { expect, test } from "vitest";
import { sanitise } from "../../src/audit/redact/redact";
import { fuzz } from "../support/fuzz";

const clean = (text) => sanitise(text, 4000).text;

test.each(["a", "token=", "://a:", "<<a\n", "-p login ", '\\"', "set ", "$( ", "a $(", '" ', "# a ", "${a:- "])(
  "a command of %j repeated stays small",
  (unit) => {
    expect(clean(unit.repeat(1_000_000 / unit.length)).length).toBeLessThan(12_000);
  },
);

test("a secret stays hidden however its command is wrapped, and whatever follows it", () => {
  const command = fc.constantFrom("deploy --token §", "GH_PAT=§ gh", "vault login §", "unzip -P § a", "curl a://b:§@c");
  const wrap = fc.constantFrom(
    (text) => `bash -c ${quote([text])}`,
    (text) => `ssh host ${JSON.stringify(text)}`,
    (text) => `echo "$(${text})"`,
    (text) => `if true; then ${text}; fi`,
    (text) => `cd a && (${text}) | cat`,
  );
  const noise = fc.array(fc.constantFrom(..."\"'()`{}$\\#|&; \na", "<<", "fi"), { maxLength: 8 });
  const property = fc.property(command, fc.array(wrap, { maxLength: 3 }), noise, (inner, wraps, after) => {
    const text = wraps.reduce((wrapped, next) => next(wrapped), inner.replace("§", "hunter2"));
    expect(clean(`${text}\n${after.join("")}`)).not.toContain("hunter2");
  });
  fuzz(property, { seed: 17, numRuns: 5000 });
});
