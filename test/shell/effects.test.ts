import { describe, expect, test } from "vitest";
import { effectsIn, summaryIn } from "../support/deciding";
import { scratchProject } from "../support/scratch";

const project = scratchProject({ "a.txt": "", "b.txt": "", ".hidden": "", "sub/c.txt": "" });

/** Each case is a command, and what it does besides plumbing. */
function effects(title, cases) {
  describe(title, () =>
    test.each(cases)("%j", (command, ...expected) => expect(summaryIn(project, command)).toEqual(expected)),
  );
}

effects("text that only mentions a command", [
  ["echo 'k $(k)' # k"],
  ["k -m 'a; k2'", "k -m a; k2"],
  ["k <<'E'\n$(k2)\nE", "k"],
  ["f() { k; }"],
  ["x='k a'; echo \"$x\""],
]);

effects("variables", [
  ["x=k; $x a", "k a"],
  ['x="a b"; k "$x"', "k a b"],
  ["x=a; x+=b; k $x", "k ab"],
  ["x=; k ${x:-a} ${x-b} ${x:+c}", "k a"],
  ["x=dir/a.b.c; k ${x##*/} ${x%.*} ${x%%.*} ${x/a/z} ${x:4:1}", "k a.b.c dir/a.b dir/a dir/z.b.c a"],
  ['a=(k "b c"); "${a[@]}" ${#a[@]}', "k b c 2"],
  ['set -- a b c; shift; k "$@" $#', "k b c 2"],
  ["x=a; y=x; k ${!y}", "k a"],
  ["x=a; (x=b); k $x", "k a"],
  ["x=a; LANG=C x=b true; k $x", "k a"],
  ["x=a; if k; then x=b; fi; k2 $x", "k", "k2 $x", "k2 b", "k2 a"],
  ["x=a; k || exit; x=b; k2 $x", "k", "k2 b"],
  ["IFS=,; x=k,a; bash -c : ; $x", "k a"],
  ["read -r a b <<< 'k x y'; $a \"$b\"", "k x y"],
  ["printf -v x %s-%s a b; k $x", "k a-b"],
  ["readonly x=a; declare x=b; k $x", "k $x"],
  ['k "$HOME/a" ~/b "~/c"', `k ${project.home}/a ${project.home}/b ~/c`],
]);

effects("bash and zsh", [
  ["x='a b'; k $x", "k a b", "k a b"],
  ["a=(k1 k2); ${a[1]}", "k2", "k1"],
  ["x=a; echo | x=b; k $x", "k $x", "k a", "k b"],
  ["bash -c 'x=a; echo | x=b; k $x'", "k a"],
  ["=k a", "k a"],
  ["echo *(e:k:)", "unknown"],
  ["echo ${(e)x}", "unknown"],
  ["echo $=x", "unknown"],
  ["path=(sub); k", "k", "unknown"],
  ["path=sub/c.txt; k", "k"],
]);

effects("braces and globs", [
  ["k a{b,c{d,e}} {1..3} {a} '{a,b}' \\{a,b}", "k ab acd ace 1 2 3 {a} {a,b} {a,b}"],
  ["x=a; k $x{,.bak} $x{1,}", "k a a.bak $…1 a"],
  ["k *.txt '*.txt' */c.* .h* none*", "k a.txt b.txt *.txt sub/c.txt .hidden none*"],
  ["cd sub && k *", "k c.txt"],
  [": > new.txt; k n*", "write new.txt", "k new.txt n*"],
  ["shopt -s dotglob; k *n", "k .hidden *n"],
]);

effects("folders", [
  ["cd sub && : > f", "write sub/f"],
  ["cd sub; : > f", "write sub/f", "write f"],
  ["cd sub || exit; : > f", "write sub/f"],
  ["(cd sub); : > f", "write f"],
  ["pushd sub && popd && : > f", "write f"],
  ["cd sub && cd - && : > f", "write f"],
  ['cd "$d" && : > f', "write $PWD/f"],
  ['cd sub && cd "$(git rev-parse --show-toplevel)" && : > f', "git rev-parse --show-toplevel", "write f"],
  ["ln -s sub l && : > l/f", "ln -s sub l", "write l", "write l/f"],
]);

effects("redirections", [
  ["k 2>/dev/null >&2 3>&- </dev/null", "k"],
  ["k >&f", "k", "write f"],
  ["k <>f", "read f", "k", "write f"],
  ["k 1<f", "read f", "k", "write f"],
  ["k >/dev/stdin", "k", "write /dev/stdin"],
  ["k </dev/tcp/host/80", "unknown", "read /dev/tcp/host/80", "k"],
  ["echo $(<a.txt)", "read a.txt"],
  ["k > >(k2)", "k2", "k"],
]);

effects("control flow", [
  ["for x in a b; do k $x; done", "k a", "k b"],
  ["x=a; while k; do k2 $x; x=b; done", "k", "k2 a", "k2 $x", "k2 a", "k2 b"],
  ["for ((i = 0; i < 2; i++)); do k $i; done", "k $i"],
  ["case b in a) k1 ;; b) k2 ;& c) k3 ;; *) k4 ;; esac", "k2", "k3"],
  ["false && k", "k"],
  ["f() { local x=$1; k $x; }; x=a; f b; k $x", "k b", "k a"],
  ["k0 && k() { :; }; k", "k0", "k"],
  ["trap 'k $x' EXIT; x=a", "k a", "k $x"],
  ["command_not_found_handle() { k; }", "k"],
  ["alias g='k a'\ng b", "g b", "k a b"],
]);

effects("text given to a shell", [
  ["eval 'k a'", "k a"],
  ["bash -c 'k \"$1\"' _ a", "k a"],
  ["printf '%s\\n' 'k a' 'k b' | sh", "k a", "k b"],
  ["{ echo k a; echo k b; } | sh", "k a", "k b"],
  ["cat <<E | sh\nk a\nE", "cat", "k a"],
  ['bash -c "cd $d && k"', "unknown", "k"],
  ["k | sh", "k", "unknown"],
  ["{ read -n 2; sh; } <<< '# k'", "unknown"],
]);

effects("values that the shell evaluates", [
  ["i=0; echo $((i + 1)) $((RANDOM % 2)); ((i++))"],
  ["n=$(wc -l < a.txt); echo $((n + 1))", "read a.txt", "wc -l"],
  ["echo $((n + 1))", "unknown"],
  ["x='a[$(k)]'; y=x; echo $((y))", "k", "unknown", "unknown"],
  ["declare -i n; n=$(k)", "k", "unknown"],
  ['[ -v "$x" ]', "unknown"],
  ["[ $x ]", "unknown"],
  ['[ "$x" = "$y" ]'],
  ['read "$x"', "unknown"],
  ['printf "$x"', "unknown"],
  ["declare -n r=PATH", "unknown"],
  ["echo $\\\nx", "unknown"],
]);

effects("what may not take effect", [
  ["x=a\necho $((1/0)); x=b\nk $x", "k $x", "k b", "k a"],
  ["n=$((1 + 2))\necho $((n + 1))"],
  ["k $(echo a < none)", "read none", "k $(echo a < none)"],
  ["declare x={a,b}; k $x", "k $x"],
  ["x=a; local x=b; k $x", "k $x", "k a", "k b"],
  ['"k"() { :; }; k', "k"],
  ["eval() { :; }; eval k", "k"],
  ["f() { :; }; readonly -f f", "unknown"],
  ["case é in ?) k ;; esac", "k"],
  ["case A in [a-z]) k ;; esac", "k"],
  ["x=$(k) export y", "k"],
  ["PS4='$(k)'; set -x; :", "unknown"],
]);

effects("sh may be dash", [
  ["sh -c '[[ a > b ]]'", "unknown"],
  ["sh -c '((k))'", "unknown", "unknown"],
  ["sh -c 'function f {\nk\n}'", "unknown"],
  ["sh -c 'echo &>/dev/null k'", "unknown"],
  ["sh -c '[[ -f a ]] && echo &>/dev/null'"],
  ["bash -c '[[ a > b ]]'"],
]);

effects("evidence for deny rules", [
  ["k0 && c='k a'; $c", "k0", "$c", "unknown", "k a"],
  ['k "${x:-a}"', "k ${x:-a}", "k a"],
  ["printf '%s\\n' a b | while IFS= read -r x; do k $x; done", "k a", "k b", "k $x"],
  ["ln -s /usr/bin/env e; ./e k", "ln -s /usr/bin/env e", "write e", "./e k", "k"],
]);

effects("the environment", [
  ["LC_ALL=C NO_COLOR=1 k", "k"],
  ["x=1; k", "k"],
  ["x=1 k", "k", "unknown"],
  ["PATH=.; k", "k", "unknown"],
  ["set -a; LD_PRELOAD=x; k", "k", "unknown"],
  ["export LD_PRELOAD=x; echo hi"],
  ["PAGER='k2 a' k", "k", "k2 a"],
  ["unset GIT_DIR; env -i k", "k"],
]);

describe("scripts of the repository", () => {
  const scripts = scratchProject({
    "a.sh": '#!/bin/sh\nhere="$(cd "$(dirname "$0")" && pwd)"\n"$here/lib/b.sh" "$@"\n',
    "lib/b.sh": '#!/usr/bin/env bash\n\nif [ "$1" = go ]; then\n  k go\nfi\n',
    "loop.sh": "#!/bin/sh\nf() { f; }\nf\n./loop.sh\nk loop\n",
    "broken.sh": "#!/bin/sh\nk broken\nif\n",
    "tool.py": "#!/usr/bin/env python3\nk\n",
    binary: "k\n\0",
    "huge.sh": `k huge\n${"# padding\n".repeat(30_000)}`,
    "env.sh": "export PATH=/elsewhere\nship() { k ship; }\n",
  });
  const found = (command) =>
    effectsIn(scripts, command)
      .filter(({ argv }) => argv?.[0][0] === "k")
      .map(
        ({ origin }) =>
          `${origin.script.file.replace(`${scripts.root}/`, "")}:${origin.script.line} ${origin.denyOnly}`,
      );

  test.each([
    ["./a.sh go", "lib/b.sh:4 true"],
    ['./a.sh "$x"', "lib/b.sh:4 true"],
    ["./a.sh stay"],
    ["cat lib/b.sh | sh -s go", "lib/b.sh:4 true"],
    ["cp lib/b.sh c.sh && sh c.sh go", "c.sh:4 true"],
    ["echo k > n.sh; echo k >> n.sh; sh n.sh", "n.sh:1 true", "n.sh:2 true"],
    ["tee n.sh <<< k; . ./n.sh", "n.sh:1 true"],
    [". ./env.sh; ship", "env.sh:2 true"],
    ['eval "$(cat loop.sh)"', "loop.sh:5 true"],
    ['t=$(mktemp); echo k > "$t"; sh "$t"', "/tmp/tmp.…:1 true"],
    ["./loop.sh", "loop.sh:5 true"],
    ["./broken.sh; ./tool.py; ./binary; sh huge.sh; ./missing.sh"],
  ])("%j", (command, ...expected) => expect(found(command)).toEqual(expected));

  test("what a sourced file exports is its own affair", () => {
    expect(summaryIn(scripts, ". ./env.sh && ls")).not.toContain("unknown");
  });
});
