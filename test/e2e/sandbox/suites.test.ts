import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { homedir } from "node:os";
import { expect, test } from "vitest";
import { rowsOf } from "../../support/deciding";
import { CHECKOUT } from "../../support/scratch";
import { sandboxProject } from "./support";

const C = '#include <stdio.h>\nint main(void) { return puts("sum ok") < 0; }\n';
const PYTHON = `import multiprocessing, unittest
class Sum(unittest.TestCase):
    def test_pool(self):
        with multiprocessing.Manager() as manager: self.assertEqual(sum(manager.list([1, 2])), 3)
`;
const GO = `package sum
import ("net/http"; "net/http/httptest"; "testing")
func TestServer(t *testing.T) {
  server := httptest.NewServer(http.NotFoundHandler())
  defer server.Close()
  if reply, err := http.Get(server.URL); err != nil || reply.StatusCode != 404 { t.Fatal(err) }
}
`;

const SUITES = {
  C: [{ "c/sum.c": C, "c/Makefile": "check: sum\n\t./sum\n" }, "make -s -C c check", /sum ok/],
  Python: [{ "test_sum.py": PYTHON }, "python3 -m unittest 2>&1", /Ran 1 test.*OK/s],
  Go: [{ "go.mod": "module sum\ngo 1.19\n", "sum_test.go": GO }, "go test .", /^ok\s+sum/],
} as const;

test.each(Object.entries(SUITES))(
  "a suite in %s passes, and leaves everything as it was",
  async (_, [files, command, passed]) => {
    const { run, digest } = sandboxProject(files, { PYENV_ROOT: process.env.PYENV_ROOT ?? `${homedir()}/.pyenv` });
    const before = digest();
    expect(await run(command, "review")).toMatchObject({ status: 0, stdout: expect.stringMatching(passed) });
    expect(digest()).toBe(before);
  },
);

test("vitest passes, and fails for a test that fails", async () => {
  const spec =
    'import { expect, test } from "vitest";\ntest("sum", () => expect(1 + 2).toBe(Number(process.env.SUM)));\n';
  const { run, root, bare } = sandboxProject({ "sum.test.mjs": spec, "vitest.config.mjs": "export default {};\n" });
  try {
    execFileSync("cp", ["-al", `${CHECKOUT}/node_modules`, root], { stdio: "ignore" });
  } catch {
    cpSync(`${CHECKOUT}/node_modules`, `${root}/node_modules`, { recursive: true, verbatimSymlinks: true });
  }
  const listing = () => bare("find . -printf '%p %s %T@\\n' | sort | sha256sum");
  const before = listing();
  expect(await run("SUM=3 npx vitest run", "review")).toMatchObject({ status: 0, stderr: "" });
  expect((await run("SUM=4 npx vitest run", "review")).status).toBe(1);
  expect(listing()).toBe(before);
});

const rows = (expected: string): string[] =>
  rowsOf("read-only").flatMap((row) => (row.expect === expected ? row.command : []));

test.concurrent("no forbidden command of the read-only cases changes anything", async () => {
  const { run, digest } = sandboxProject();
  const before = digest();
  const changers: string[] = [];
  let told = 0;
  for (const command of rows("deny")) {
    if ((await run(command)).stderr.includes("were dropped")) told++;
    if (digest() !== before) changers.push(command);
  }
  expect(changers).toEqual([]);
  // The rest write only ignored files, or git's index.
  expect(told).toBeGreaterThan(0.85 * rows("deny").length);
});

test.concurrent("every allowed command of those cases ends as it does outside, with no notice", async () => {
  const { run, bare } = sandboxProject();
  const failures: string[] = [];
  for (const command of rows("allow")) {
    const { status, stderr } = await run(`exec </dev/null\n${command}`);
    const outside = status === 0 ? 0 : Number(bare(`(\n${command}\n) >/dev/null 2>&1 </dev/null; echo $?`));
    if (status !== outside || stderr.includes("stagefence:")) failures.push(`${command}: ${status} ${stderr}`);
  }
  expect(failures).toEqual([]);
});
