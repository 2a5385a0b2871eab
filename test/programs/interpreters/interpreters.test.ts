import { describe, expect, test } from "vitest";
import { cases, invoked } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("shells", () => {
  cases(
    project,
    `
    bash -c 'git push' → plumbing; shell git push
    bash -c -e -- 'git push' → plumbing; shell git push
    bash --norc +x -euo pipefail -lc 'git push' a b → plumbing; shell git push
    bash -O dotglob -c ls → plumbing; unknown; shell ls
    bash -k -c ls → plumbing; unknown; shell ls
    bash --rcfile rc -ic ls → foreign; script rc; shell ls
    bash -n run.sh → reader; read run.sh
    bash -n +n run.sh → foreign; script run.sh
    bash -in run.sh → foreign; script run.sh
    bash run.sh -n → foreign; script run.sh
    bash $X → foreign; unknown; script $X
    bash --version → reader
    sh → plumbing; unknown
    «git push» | sh → plumbing; shell git push
    «git push» | bash -s -- a → plumbing; shell git push
    «git push» | bash - → plumbing; shell git push
    «git push» | zsh /dev/stdin → plumbing; shell git push
    «git push» | bash -c cat → plumbing; shell cat
    fish -c 'cd a; git push' → foreign; unknown; = cd a; = git push
    pwsh -NoProfile -Command git push → foreign; unknown; = git push`,
  );

  test("the words after the text are $0, $1…", () => {
    expect(invoked("sh -c x name one", project).actions[0].args).toEqual([["name"], ["one"]]);
  });

  test("a file on stdin is a script", () => {
    const invocation = invoked("bash", project, { input: { file: ["run.sh"] } });
    expect(invocation).toMatchObject({ role: "foreign", actions: [{ kind: "script", path: ["run.sh"] }] });
  });
});

describe("interpreters", () => {
  cases(
    project,
    `
    python3 --version → reader
    python3 -c pass --version → foreign; code pass
    python3 run.py -c x → foreign; may-read run.py; may-read x
    python3 $X → foreign; may-read $X
    «pass» | python3 - a → foreign; may-read a; code pass
    «data» | python3 run.py → foreign; may-read run.py
    python -m pip install -c x → foreign; may-read install; may-read x; = pip install -c x
    node --run ship → foreign; shell git push @package.json:3
    node -v → reader
    node -pe 1 → foreign; code 1
    node -p 1 → foreign; code 1
    node --check a.js → reader; read a.js
    node -r ./b.js --check a.js → foreign; read a.js; may-read ./b.js
    node a.js --check → foreign; may-read a.js
    deno eval 1 → foreign; code 1
    perl -0777 -pi.bak -e 1 a → foreign; code 1; may-read a; write a; write a.bak
    perl -MList::Util -lne 1 a → foreign; code 1; may-read a
    ruby -i -pe 1 a → foreign; code 1; may-read a; write a`,
  );
});

describe("files that an interpreter loads, and other spellings of a name", () =>
  cases(
    project,
    `
    node --env-file=.env -p 1 → foreign; code 1; may-read .env
    node --env-file-if-exists .env a.js → foreign; may-read a.js; may-read .env
    tsx --env-file=.env a.ts → foreign; may-read a.ts; may-read .env
    deno run --env-file=.env a.ts → foreign; may-read run; may-read a.ts; may-read .env
    python3 -m base64 .env → foreign; may-read .env; = base64 .env
    python3 -m json.tool --indent 2 a → reader; read a; = json.tool --indent 2 a
    python3 -m json.tool a b → reader; read a; write b; = json.tool a b
    python3 -i -m json.tool → foreign; = json.tool
    python3 --help → reader
    dotenv -e .env -- git push → foreign; may-read .env; command git push
    Bash -c 'git push' → foreign; shell git push
    env.exe git push → foreign; command git push
    CAT.cmd a → foreign; read a`,
  ));
