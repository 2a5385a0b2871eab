import { effects } from "./table";

effects("text that only mentions a command", [
  ["echo 'k $(k)' # k"],
  ["k -m 'a; k2'", "k -m a; k2"],
  ["k <<'E'\n$(k2)\nE", "k"],
  ["f() { k; }"],
  ["x='k a'; echo \"$x\""],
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
  ["for ((i = 0; i < 2; i++)); do k $i; done", "k $i", "k 0", "k 1"],
  ["case b in a) k1 ;; b) k2 ;& c) k3 ;; *) k4 ;; esac", "k2", "k3"],
  ["false && k", "k"],
  ["f() { local x=$1; k $x; }; x=a; f b; k $x", "k b", "k a"],
  ["k0 && k() { :; }; k", "k0", "k"],
  ["trap 'k $x' EXIT; x=a", "k a", "k $x", "k a"],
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

effects("what may not take effect", [
  ['k "$(find a; echo b)"', "find a", "k $(find a; echo b)b"],
  ["x=a\necho $((1/0)); x=b\nk $x", "k $x", "k b", "k a"],
  ["n=$((1 + 2))\necho $((n + 1))"],
  ["k $(echo a < none)", "read none", "k $(echo a < none)"],
  ["declare x={a,b}; k $x", "k $x", "k {a,b}"],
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
  ["printf '%s\\n' a b | while IFS= read -r x; do k $x; done", "k $x", "k a", "k b"],
  ["ln -s /usr/bin/env e; ./e k", "ln -s /usr/bin/env e", "write e", "./e k", "k"],
]);
