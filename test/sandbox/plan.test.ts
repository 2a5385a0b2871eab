import { describe, expect, test } from "vitest";
import { openFence } from "../../src/fence/fence";
import { bindingsOf } from "../../src/judge/layers";
import { bubblewrapCommand } from "../../src/sandbox/plan/bubblewrap";
import { confinementOf } from "../../src/sandbox/plan/confinement";
import { layoutOf } from "../../src/sandbox/plan/layout";
import { seatbeltCommand } from "../../src/sandbox/plan/seatbelt";
import { confinedEnvironment } from "../../src/sandbox/run/environment";
import { findSecrets } from "../../src/sandbox/run/search";
import { scratchProject } from "../support/scratch";

const project = scratchProject({
  ".claude/stagefence.json": {
    version: 1,
    agents: { writer: "wide" },
    stages: {
      narrow: { extends: "read-only", allow: ["Edit(docs/**)", "Edit(src/**)"], sandbox: { env: ["A", "B"] } },
      wide: {
        extends: "read-only",
        allow: ["Edit(src/**)", "Edit(test/**)"],
        deny: ["Read(*.key)", "Read(~/.aws/**)", { rule: "Read(keys/*)", except: "Read(keys/public)" }],
        sandbox: { env: ["B", "C"] },
      },
    },
  },
  ...Object.fromEntries(
    ["src/A.KEY", "node_modules/x/a.key", "keys/private", "keys/public", "~/.aws/config", "volume/a"].map((name) => [
      name,
      "",
    ]),
  ),
});
const { root, home, folder } = project;
const fence = openFence({ cwd: root, env: project.env, stage: "narrow" });
const confinement = confinementOf(bindingsOf({ cwd: root, agentType: "writer" }, fence).layers, fence);
const { plan } = confinement;

describe("a sandbox is the intersection of the caller's layers", () => {
  test.each([
    ["repo/src/a.js", true],
    ["repo/docs/a.md", false],
    ["repo/test/a.js", false],
    ["repo/src/.git/config", false],
    ["repo/src/.claude/settings.json", false],
    ["home/.bashrc", false],
    ["scratch.txt", true],
  ])("a change to %s lasts: %s", (path, lasts) => {
    expect(confinement.lasts(`${folder}/${path}`)).toBe(lasts);
  });

  test("it keeps only the variables that every stage asks for", () => {
    expect(plan.env).toEqual(["B"]);
  });

  test("it hides what any layer denies, but for exceptions and installed packages", () => {
    const found = findSecrets(confinement, fence.machine.files).map(({ path }) => path.replace(folder, ""));
    expect(found.sort()).toEqual(["/home/.aws", "/repo/keys/private", "/repo/src/A.KEY"]);
  });
});

test.each([
  ["PATH", "/bin", true],
  ["LC_ALL", "C", true],
  ["WANTED_TOKEN", "x", true],
  ["GH_TOKEN", "x", false],
  ["SSH_AUTH_SOCK", "/run/a", false],
  ["DATABASE", "x", false],
  ["PYTHON_API_KEY", "x", false],
  ["PYTHON_INDEX", "https://me:pw@example.com", false],
])("%s=%s is kept: %s", (name, value, isKept) => {
  expect(name in confinedEnvironment({ [name]: value }, ["WANTED_*"])).toBe(isKept);
});

test("a folder with a mount beneath it is mounted entry by entry", () => {
  const { areas } = layoutOf({ ...plan, temporary: [] }, root, [`${root}/volume`], fence.machine);
  expect(areas.filter(({ entries }) => entries).map(({ path }) => path)).toEqual([root]);
  expect(areas.map(({ path }) => path)).toEqual(expect.arrayContaining([home, `${root}/src`, `${root}/volume`]));
});

test("toolchains that PATH or a variable names are shown, and a moved cache can be written", () => {
  project.write({ "../tool/bin/a": "", "../jdk/a": "", "../cache/a": "" });
  const env = { PATH: `${folder}/tool/bin`, JAVA_HOME: `${folder}/jdk`, GOCACHE: `${folder}/cache` };
  const { readOnly, areas } = layoutOf({ ...plan, temporary: [] }, root, [], { ...fence.machine, env });
  expect(readOnly.filter((path) => path.startsWith(folder))).toEqual([`${folder}/jdk`, `${folder}/tool`]);
  expect(areas.map(({ path }) => path)).toEqual([home, root, `${folder}/cache`]);
});

describe("bubblewrap's arguments", () => {
  const engine = { kind: "bubblewrap", program: "bwrap", overlays: true, locksNamespaces: true, store: "/s" } as const;
  const cell = {
    readOnly: ["/usr"],
    links: [{ path: "/bin", target: "/usr/bin" }],
    areas: [
      { path: "/tmp/repo", stage: "/s/1", kept: "/s/k1" },
      { path: "/tmp", stage: "/s/0", kept: "/s/k0" },
    ],
    masks: [{ path: "/tmp/repo/.env", isFolder: false }],
    cwd: "/tmp/repo",
    uid: 7,
    gid: 8,
  };

  test("mount the outermost folder first, and the masks last", () => {
    expect(bubblewrapCommand(cell, engine, ["true"]).join(" ")).toBe(
      [
        "bwrap --unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session --as-pid-1",
        "--uid 7 --gid 8 --info-fd 3 --proc /proc --dev /dev --tmpfs /run --tmpfs /var/tmp",
        "--ro-bind /usr /usr --symlink /usr/bin /bin",
        "--overlay-src /tmp --overlay-src /s/k0 --overlay /s/0/upper /s/0/work /tmp",
        "--overlay-src /tmp/repo --overlay-src /s/k1 --overlay /s/1/upper /s/1/work /tmp/repo",
        "--ro-bind /dev/null /tmp/repo/.env --remount-ro / --chdir /tmp/repo -- true",
      ].join(" "),
    );
  });

  test("name no option that an old version lacks", () => {
    const old = bubblewrapCommand(cell, { ...engine, overlays: false, locksNamespaces: false }, ["true"]);
    expect(old.filter((word) => /^--(?:overlay|disable-userns)/.test(word))).toEqual([]);
    expect(old.join(" ")).toContain("--bind /s/1/merged /tmp/repo");
  });
});

test("a Seatbelt profile denies by default, opens scratch before it closes the checkout, and holds no path", () => {
  const found = { own: "/s/own", hidden: ['/a"b'], repositories: [] };
  const [, , profile = "", ...rest] = seatbeltCommand(plan, found, { kind: "seatbelt", program: "x", store: "/s" }, [
    "true",
  ]);
  const lineOf = (head: string, path: string): number =>
    profile
      .split("\n")
      .findIndex((line) => line.startsWith(`(${head} `) && rest.includes(`${/P\d+/.exec(line)}=${path}`));
  const order = [
    lineOf("allow file-write*", plan.temporary[0]),
    lineOf("deny file-write*", root),
    lineOf("deny file-read-data", '/a"b'),
  ];
  expect(order[0]).toBeGreaterThan(0);
  expect(order).toEqual(order.toSorted((left, right) => left - right));
  expect(profile).toMatch(/^\(version 1\)\n\(deny default\)/);
  expect([profile.includes(root), profile.includes('a"b')]).toEqual([false, false]);
});
