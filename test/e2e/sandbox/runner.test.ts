import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect, test } from "vitest";
import { CLI, scratchFolder, writeFiles } from "../../support/scratch";
import { sandboxProject } from "./support";

const POLICY = {
  version: 1,
  stages: {
    docs: { extends: "read-only", allow: ["Edit(docs/**)"], deny: ["Edit(docs/fixed.md)"] },
    anywhere: { default: "deny", allow: ["Read", "Edit"] },
    hiding: { extends: "read-only", deny: ["Read(secrets/**)", "Read(README.md)", "Read(~/.aws/**)"] },
    extras: { extends: "read-only", sandbox: { write: ["~/shared"], env: ["TEST_*"] } },
  },
};

/** A `bwrap` that admits to no more than the given one has, for the path that versions before 0.11 take. */
function withoutOverlays(): object {
  const folder = scratchFolder();
  const real = execFileSync("sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  const script = `#!/bin/sh\n[ "$1" = --help ] || exec ${real} "$@"\n${real} --help | grep -v -e overlay -e disable-userns\n`;
  writeFiles(folder, { "bin/bwrap": script });
  return { PATH: `${folder}/bin:${process.env.PATH}` };
}

describe.each([
  ["the installed bubblewrap", () => ({})],
  ["a bubblewrap with no overlay options", withoutOverlays],
])("%s", (_, environment) => {
  const project = (files = {}, env = {}) =>
    sandboxProject({ ".claude/stagefence.json": POLICY, ...files }, { ...environment(), ...env });

  test("output, input and the exit status pass through", async () => {
    const result = await project().run("cat; echo oops >&2; exit 7", "read-only", "typed");
    expect(result).toEqual({ status: 7, stdout: "typed", stderr: "oops\n" });
  });

  test("changes work inside, are dropped afterwards, and are named", async () => {
    const { run, digest } = project();
    const before = digest();
    const script =
      "echo x > src/new.js; rm README.md; git commit -qam wip; git push -q; echo x > ~/.bashrc; git log -1 --format=%s";
    const { stdout, stderr } = await run(script);
    expect(stdout).toBe("wip\n");
    for (const name of ["src/new.js", "README.md", ".git,", "remote.git", "~/.bashrc"]) expect(stderr).toContain(name);
    expect(digest()).toBe(before);
    expect(await run("git status --short; test -e src/new.js")).toMatchObject({ status: 1, stderr: "" });
  });

  test("ignored files stay for the next call, until the real ones change", async () => {
    const { run, bare, root } = project({ "dist/old": "" });
    expect((await run("rm -r dist; npm run -s build")).stderr).toBe("");
    expect((await run("echo more > dist/more; ls dist")).stdout).toBe("index.js\nmore\nutil.js\n");
    expect(existsSync(`${root}/dist/index.js`)).toBe(false);
    bare("echo real > dist/more");
    expect((await run("cat dist/index.js | wc -l; cat dist/more")).stdout).toMatch(/^[1-9]\d*\n(real\n)?$/);
    expect((await run("ls dist", "review")).stdout).toBe("more\nold\n");
  });

  test("what Edit allows lasts: new files, modes, removals, and a folder that is made anew", async () => {
    const { run, bare } = project({ "docs/fixed.md": "fixed\n", "docs/old/a": "", "docs/gone": "" });
    const script =
      "rm -r docs/old docs/gone; mkdir -p docs/old docs/new; echo b > docs/old/b; echo c > docs/new/c; chmod 4755 docs/new/c";
    const { stderr } = await run(`${script}; echo x > docs/fixed.md; echo x > src/x`, "docs");
    expect(stderr).toContain("dropped: docs/fixed.md, src/x.");
    expect(bare("find docs src/x -type f -printf '%p %m\\n' 2>/dev/null | sort; cat docs/fixed.md")).toBe(
      "docs/fixed.md 644\ndocs/new/c 755\ndocs/old/b 644\ndocs/release.md 644\nfixed\n",
    );
  });

  test("no link leads a lasting write elsewhere", async () => {
    const { run, bare } = project();
    bare("ln -s ../src docs/soft; ln src/index.js docs/hard");
    const before = bare("cat src/*; ls src");
    await run("echo x > docs/soft/through; echo x >> docs/hard; ln -s ../src docs/planted", "docs");
    await run("rm docs/soft docs/planted; mkdir docs/soft; echo x > docs/soft/index.js", "docs");
    expect(bare("cat src/*; ls src")).toBe(before);
    expect(bare("find docs -type l; cat docs/soft/index.js")).toBe("x\n");
  });

  test("a stage that may edit anything still cannot change .git or the fence", async () => {
    const { run, bare } = project();
    await run(
      "git config core.pager evil; echo {} > .claude/stagefence.json; rm -r .claude; echo x > made",
      "anywhere",
    );
    expect(bare("git config core.pager; cat made; grep -c docs .claude/stagefence.json")).toMatch(/^x\n[1-9]/);
  });

  test("scratch lasts, but not in a repository that lies in the temp folder", async () => {
    const { run, bare, folder } = project();
    bare("git init -q ../other; echo x > ../other/file");
    await run("echo kept > ../note; rm -rf ../other; git init -q ../made");
    expect(readFileSync(`${folder}/note`, "utf8")).toBe("kept\n");
    expect([existsSync(`${folder}/other/file`), existsSync(`${folder}/made/.git`)]).toEqual([true, false]);
  });

  test("a file under a Read deny cannot be opened, and git still works", async () => {
    const { run } = project({ "secrets/a": "hidden", "src/secrets/b": "hidden", "~/.aws/credentials": "hidden" });
    const script =
      "ln -s secrets/a link; cat link secrets/a src/secrets/b README.md ~/.aws/credentials; git diff --name-only";
    expect(await run(script, "hiding")).toMatchObject({ status: 0, stdout: "src/util.js\n" });
    expect((await run("cat .env; node -p 'fs.readFileSync(`.env`)'", "review")).stdout).toBe("");
  });

  test("credentials are gone, and a stage's extras hold", async () => {
    const env = { GH_TOKEN: "1", ODD_NAME: "1", PYTHON_TOKEN: "1", TEST_TOKEN: "kept", LANG: "C.UTF-8" };
    const { run, home } = project({ "~/shared/seed": "" }, env);
    const script = "echo $GH_TOKEN$ODD_NAME$PYTHON_TOKEN$TEST_TOKEN $LANG; echo x > ~/shared/made";
    expect((await run(script, "extras")).stdout).toBe("kept C.UTF-8\n");
    expect(existsSync(`${home}/shared/made`)).toBe(true);
  });

  test("the machine's servers are out of reach, and the command's own work", async () => {
    const { run, folder } = project();
    let connections = 0;
    const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(`${folder}/socket`)];
    for (const server of servers) server.on("connection", (socket) => socket.destroy(connections++ && undefined));
    await Promise.all(servers.map((server) => once(server, "listening")));
    const script = `const say = (...to) => net.connect(...to, function () { console.log("open"); this.destroy(); }).on("error", () => console.log("shut"));
      say(${(servers[0].address() as AddressInfo).port}, "127.0.0.1").on("close", () => say("../socket").on("close", () => {
        const own = net.createServer().listen(0, "127.0.0.1", () => say(own.address().port, "127.0.0.1").on("close", () => process.exit()));
      }));`;
    const { stdout } = await run('node -e "$(cat)"', "read-only", script);
    for (const server of servers) server.close();
    expect([stdout, connections]).toEqual(["shut\nshut\nopen\n", 0]);
  });

  test.each(["exit", "SIGTERM", "SIGKILL"])("no process outlives the call, after %s", async (ending) => {
    const { start, bare } = project();
    const mark = `${86000 + Math.floor(Math.random() * 400)}.${process.pid}`;
    const child = start(`setsid sleep ${mark} & sleep 0.1; echo up; read -r _`);
    await once(child.stdout, "data");
    const count = () => bare(`cat /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' '\\n' | grep -cx '${mark}' || true`);
    await expect.poll(count, { timeout: 20_000 }).not.toBe("0\n");
    if (ending === "exit") child.stdin.end();
    else child.kill(ending as NodeJS.Signals);
    await once(child, "exit");
    await expect.poll(count, { timeout: 20_000 }).toBe("0\n");
  });

  test("a file on standard input cannot be opened again for writing", () => {
    const { bare } = project();
    const line = `node ${CLI} sandbox --stage read-only -- sh -c 'head -1; echo x > /proc/self/fd/0' < README.md`;
    expect(bare(`${line} || true; git diff --name-only`)).toBe("# tally\nsrc/util.js\n");
  });

  test("a checkout with a mount beneath it works", () => {
    const { bare, digest } = project({ "node_modules/keep": "" });
    const before = digest();
    const inside = `node ${CLI} sandbox --stage read-only -- sh -c "touch node_modules/a new src/b; ls node_modules; npm test -s"`;
    const mounted = `mount -t tmpfs none node_modules && touch node_modules/volume && ${inside} 2>&1`;
    const output = bare(`unshare ${process.getuid?.() === 0 ? "-m" : "-c --keep-caps -m"} sh -c '${mounted}'`);
    expect(output).toMatch(/^a\nvolume\nok\n.*dropped: (?=.*new)(?=.*src\/b)/);
    expect(digest()).toBe(before);
  });
});

test("a bubblewrap that confines nothing fails the self-test, and nothing runs", async () => {
  const folder = scratchFolder();
  const fake =
    '#!/bin/sh\n[ "$1" = --help ] && exec echo --overlay-src\nwhile [ "$1" != --chdir ]; do shift; done; cd "$2"; shift 3; exec "$@"\n';
  writeFiles(folder, { "bin/bwrap": fake });
  const { run, root } = sandboxProject({}, { PATH: `${folder}/bin:${process.env.PATH}` });
  const { status, stderr } = await run("touch ran");
  expect([status, existsSync(`${root}/ran`)]).toEqual([125, false]);
  expect(stderr).toContain("it let a write through");
});
