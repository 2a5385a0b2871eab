import { effects, project } from "./table";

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
  ["readonly x=a; declare x=b; k $x", "k $x", "k a", "k b"],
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
