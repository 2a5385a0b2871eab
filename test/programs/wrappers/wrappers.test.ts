import { describe, expect, test } from "vitest";
import { cases, invoked } from "../table";

describe("plumbing", () => {
  cases`
    env => reader
    env -i -u A -C docs B=1 git -C . push => plumbing; unset *; unset A; chdir docs; env B=1; run git -C . push
    env - git push => plumbing; unset *; run git push
    env -S 'A=1 git' -C . push => plumbing; run env A=1 git -C . push
    env '-Sgit\_push' => plumbing; run env git_push; unknown
    env --new-option git push => foreign; run git push; unknown
    timeout -s KILL -k 1 5 git push -f => plumbing; run git push -f
    timeout $@ ls => plumbing; unknown; run ls
    time -o log git status => plumbing; write log; run git status
    nice -10 nohup git push => plumbing; run nohup git push
    stdbuf -oL -e 0 git push => plumbing; run git push
    taskset -c 0 git push => plumbing; run git push
    taskset -p 1 2 => foreign
    flock -n lock git push => plumbing; write lock; run git push
    flock lock -c 'git push' => plumbing; shell git push; write lock
    flock a.txt ls => plumbing; run ls
    flock -x 9 => plumbing
    watch -n 1 git 'status; git push' => plumbing; shell git status; git push
    watch -x echo 'a; b' => plumbing; run echo 'a; b'
    busybox rm a => plumbing; run rm a
  `;
});

describe("xargs and parallel", () => {
  cases`
    xargs => plumbing; run echo <input>
    xargs -0 -n 1 -P4 git push -f => plumbing; run git push -f <input>
    xargs -I % cp % %.bak => plumbing; run cp <input> <input>.bak
    xargs -i cat {} => plumbing; run cat <input>
    xargs -J % cp % docs => plumbing; run cp <input> docs
    xargs -I {} -L 1 sort => plumbing; run sort; run sort <input>
    «push⏎» | xargs git => plumbing; run git push
    «a "b c" d\ e» | xargs ls => plumbing; run ls a 'b c' 'd e'
    «fetch push» | xargs -n1 git => plumbing; run git fetch; run git push
    «git fetch⏎git push⏎» | xargs -L1 env => plumbing; run env git fetch; run env git push
    « git push⏎ls» | xargs -I{} sh -c {} => plumbing; run sh -c 'git push'; run sh -c ls
    «a,b c» | xargs -d , ls => plumbing; run ls a 'b c'
    «$rev⏎» | xargs git show => plumbing; run git show $rev
    «a$x» | xargs -I{} sort {} => plumbing; run sort a$x; run sort <input>
    «a» | xargs -a list sort => plumbing; read list; run sort <input>
    parallel -j2 git ::: push => plumbing; shell git "$@"
    parallel ::: ls 'git push' => plumbing; shell ls; shell git push
    parallel 'echo "{}"' => plumbing; shell echo ""$@""; unknown
  `;
});

describe("launchers that need a grant", () => {
  cases`
    sudo -u root A=1 git push -f => foreign; env A=1; run git push -f
    sudo -e a => foreign; write a
    sudo -h host --no-update git push => foreign; run git push
    script -q -t 0 /dev/null git push => foreign; write /dev/null; run git push
    «git push» | sudo -s => foreign; shell git push
    su - root -c 'git push' => foreign; shell git push
    doas -u root git push => foreign; run git push
    strace -f -o log git push => foreign; write log; run git push
    script -qc 'git push' /dev/null => foreign; shell git push; write /dev/null
    script -q /dev/null git push => foreign; write /dev/null; run git push
    hyperfine -w 1 ls 'git push' => foreign; shell ls; shell git push
    «git push» | ssh host => foreign; remote shell git push
  `;
});

describe("shells", () => {
  cases`
    bash -c 'git push' => plumbing; shell git push
    bash -c -e -- 'git push' => plumbing; shell git push
    bash --norc +x -euo pipefail -lc 'git push' a b => plumbing; shell git push
    bash -O dotglob -c ls => plumbing; unknown; shell ls
    bash -k -c ls => plumbing; unknown; shell ls
    bash --rcfile rc -ic ls => foreign; script rc; shell ls
    bash -n run.sh => reader; read run.sh
    bash -n +n run.sh => foreign; script run.sh
    bash -in run.sh => foreign; script run.sh
    bash run.sh -n => foreign; script run.sh
    bash $x => foreign; unknown; script $x
    bash --version => reader
    sh => plumbing; unknown
    «git push» | sh => plumbing; shell git push
    «git push» | bash -s -- a => plumbing; shell git push
    «git push» | bash - => plumbing; shell git push
    «git push» | zsh /dev/stdin => plumbing; shell git push
    «git push» | bash -c cat => plumbing; shell cat
    fish -c 'cd a; git push' => foreign; unknown; like cd a; like git push
    pwsh -NoProfile -Command git push => foreign; unknown; like git push
  `;

  test("the words after the text are $0, $1…", () => {
    expect(invoked("sh -c x name one").actions[0].args).toEqual([["name"], ["one"]]);
  });

  test("a file on stdin is a script", () => {
    const invocation = invoked("bash", { input: { file: ["run.sh"] } });
    expect(invocation).toMatchObject({ role: "foreign", actions: [{ kind: "script", path: ["run.sh"] }] });
  });
});

describe("interpreters", () => {
  cases`
    python3 --version => reader
    python3 -c pass --version => foreign; code pass
    python3 run.py -c x => foreign
    python3 $x => foreign
    «pass» | python3 - a => foreign; code pass
    «data» | python3 run.py => foreign
    python -m pip install -c x => foreign; like pip install -c x
    node --run ship => foreign; in . shell git push
    node -v => reader
    node -pe 1 => foreign; code 1
    node -p 1 => foreign; code 1
    node --check a.js => reader; read a.js
    node -r ./b.js --check a.js => foreign; read a.js
    node a.js --check => foreign
    deno eval 1 => foreign; code 1
    perl -0777 -pi.bak -e 1 a => foreign; code 1; may-read a; write a; write a.bak
    perl -MList::Util -lne 1 a => foreign; code 1; may-read a
    ruby -i -pe 1 a => foreign; code 1; may-read a; write a
  `;
});
