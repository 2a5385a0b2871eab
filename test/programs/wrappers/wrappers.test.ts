import { describe } from "vitest";
import { cases } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("plumbing", () => {
  cases(
    project,
    String.raw`
    env → reader
    env -i -u A -C docs B=1 git -C . push → plumbing; unset *; unset A; chdir docs; env B 1; command git -C . push
    env - git push → plumbing; unset *; command git push
    env -S 'A=1 git' -C . push → plumbing; command env A=1 git -C . push
    env '-Sgit\_push' → plumbing; command env git_push; unknown
    env --new-option git push → foreign; command git push; unknown
    timeout -s KILL -k 1 5 git push -f → plumbing; command git push -f
    timeout $MANY ls → plumbing; unknown; command ls
    time -o log git status → plumbing; write log; command git status
    nice -10 nohup git push → plumbing; command nohup git push
    stdbuf -oL -e 0 git push → plumbing; command git push
    taskset -c 0 git push → plumbing; command git push
    taskset -p 1 2 → foreign
    flock -n lock git push → plumbing; write lock; command git push
    flock lock -c 'git push' → plumbing; shell git push; write lock
    flock a.txt ls → plumbing; command ls
    flock -x 9 → plumbing
    watch -n 1 git 'status; git push' → plumbing; shell git status; git push
    watch -x echo 'a; b' → plumbing; command echo 'a; b'
    busybox rm a → plumbing; command rm a`,
  );
});

describe("xargs and parallel", () => {
  cases(
    project,
    String.raw`
    xargs → plumbing; command echo <input>
    xargs -0 -n 1 -P4 git push -f → plumbing; command git push -f <input>
    xargs -I % cp % %.bak → plumbing; command cp <input> <input>.bak
    xargs -i cat {} → plumbing; command cat <input>
    xargs -J % cp % docs → plumbing; command cp <input> docs
    xargs -I {} -L 1 sort → plumbing; command sort; command sort <input>
    «push⏎» | xargs git → plumbing; command git push
    «a "b c" d\ e» | xargs ls → plumbing; command ls a 'b c' 'd e'
    «fetch push» | xargs -n1 git → plumbing; command git fetch; command git push
    «git fetch⏎git push⏎» | xargs -L1 env → plumbing; command env git fetch; command env git push
    « git push⏎ls» | xargs -I{} sh -c {} → plumbing; command sh -c 'git push'; command sh -c ls
    «a,b c» | xargs -d , ls → plumbing; command ls a 'b c'
    «$SHA⏎» | xargs git show → plumbing; command git show $SHA
    «a$X» | xargs -I{} sort {} → plumbing; command sort a$X; command sort <input>
    «a» | xargs -a list sort → plumbing; read list; command sort <input>
    parallel -j2 git ::: push → plumbing; shell git "$@" <push>
    parallel ::: ls 'git push' → plumbing; shell ls; shell git push
    parallel 'echo "{}"' → plumbing; shell echo ""$@"" <<input>>; unknown`,
  );
});

describe("launchers that need a grant", () => {
  cases(
    project,
    `
    sudo -u root A=1 git push -f → foreign; env A 1; command git push -f
    sudo -e a → foreign; write a
    sudo -h host --no-update git push → foreign; command git push
    script -q -t 0 /dev/null git push → foreign; write /dev/null; command git push
    «git push» | sudo -s → foreign; shell git push
    su - root -c 'git push' → foreign; shell git push
    doas -u root git push → foreign; command git push
    strace -f -o log git push → foreign; write log; command git push
    script -qc 'git push' /dev/null → foreign; shell git push; write /dev/null
    script -q /dev/null git push → foreign; write /dev/null; command git push
    «git push» | at now → foreign; shell git push
    at -l → foreign
    hyperfine -w 1 ls 'git push' → foreign; shell ls; shell git push
    «git push» | ssh host → foreign; network host; remote-shell git push`,
  );
});
