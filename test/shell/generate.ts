import { quote } from "shell-quote";

/** The programs that generated commands start. Each is a stub that logs its arguments; `k0` also fails. */
export const STUBS = ["k0", "k1", "k2", "k3"];

/** A seeded grammar of commands that always end, and touch nothing outside their folder. */
export function commandGenerator(seed) {
  let state = seed;
  let scripts = 0;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  const pick = (...choices) => {
    const choice = choices[below(choices.length)];
    return typeof choice === "function" ? choice() : choice;
  };
  const some = (most, make) => Array.from({ length: below(most + 1) }, make).join(" ");
  const name = () => pick("x", "y", "z");
  const stub = () => pick(...STUBS);
  const file = () => pick("a.txt", "b.txt", "new", "sub/c.txt", "'two words'", "link", "linked/c.txt", "./sub/../new");
  const text = () =>
    pick("a", "b.txt", "k1", "k2", "'k3 a'", '"a  b"', "''", "sub", "a,b", "a\\ b", "$'k\\x31'", "'*.txt'");
  const variable = () =>
    pick(
      () => `$${name()}`,
      () => `\${${name()}:-${text()}}`,
      () => `\${${name()}:+${text()}}`,
      () => `\${${name()}:=${pick("k1", "new")}}`,
      () => `\${${name()}${pick("%.txt", "#k", "##*/", "%% *", "/a/b", "//k/j", ":1", ":0:2", "^^")}}`,
      () => pick("$1", "$2", "$@", "$*", "$#", "${@:2}", "${list[@]}", "${list[1]}", "${list[*]}", "${#list[@]}"),
    );
  const word = (depth) =>
    pick(
      text,
      text,
      variable,
      () => `"${variable().replaceAll(/['"]/g, "")}"`,
      () => `${text()}${variable()}`,
      () =>
        pick(
          "{a,b}",
          "k{1..3}",
          "a{,.txt}",
          "{a,{b,c}}d",
          "*.txt",
          "sub/*",
          "?.t[x]t",
          "*/c.*",
          "none*",
          "{a}",
          "\\{a,b}",
        ),
      () => (depth > 0 ? pick(`$(${list(depth - 1)})`.replace("$((", "$( ("), `"$( ${list(depth - 1)} )"`) : text()),
      () => pick(`$(echo ${text()})`, `\`echo ${stub()}\``, `"$(printf '%s-' ${text()} ${text()})"`, "$((1 + 2))"),
    );
  const path = () => pick(file, file, file, `"./$${name()}.out"`, "*.txt", "sub/{c,d}.txt");
  const program = (depth) => `${stub()} ${some(3, () => word(depth))}`;
  const wrapper = () =>
    pick("env", "env LANG=C", "nice -n 1", "command", "env -u NONE", "env -C sub", "nohup </dev/null");
  const simple = (depth) =>
    pick(
      () => program(depth),
      () => program(depth),
      () => `${wrapper()} ${program(depth)}`,
      () => `${name()}=${word(depth)}`,
      () => `${pick("local", "declare", "readonly")} ${name()}=${word(depth)}`,
      () => `${name()}=${stub()}; $${name()} ${word(depth)}`,
      () => pick(`list=(${some(3, () => word(0))})`, `list+=(${text()})`, `${name()}+=${text()}`, `unset ${name()}`),
      () => pick(`set -- ${some(3, () => word(0))}`, "shift", `read -r ${name()} ${name()} <<< ${text()}`, "IFS=,"),
      () =>
        pick(
          "cd sub",
          "cd linked",
          "cd none",
          "pushd sub",
          "popd",
          "true",
          "false",
          "break",
          "continue",
          "return",
          "exit",
        ),
      () =>
        `${pick(
          () => `echo ${word(depth)}`,
          () => program(depth),
        )} ${pick(">", ">>", "2>", "&>", ">|")} ${path()}`,
      () =>
        pick(
          `touch ${path()}`,
          `rm -f ${path()}`,
          `cp a.txt ${path()}`,
          `mv ${file()} ${pick("sub", "new")}`,
          "rm -r sub",
        ),
      () => pick(`echo a | tee ${path()}`, `sort -o ${file()} a.txt`, `ln -s sub/c.txt new`, "mkdir -p made/deep"),
      () => `echo ${text()} ${text()} | xargs ${pick("", "-n 1", "-I {}")} ${stub()} {}`,
      () => `find . -name '*.txt' -exec ${stub()} {} ${pick("+", "\\;")}`,
      () => `[ ${pick(`"$${name()}" = ${text()}`, `-n "$${name()}"`, "-f a.txt", "$# -gt 1")} ]`,
      () => `f ${some(2, () => word(0))}`,
    );
  const compound = (depth) => {
    const body = () => list(depth - 1);
    return pick(
      () => `( ${body()} )`,
      () => `{ ${body()}; }`,
      () => `{ ${body()}; } ${pick(">", "<")} ${file()}`,
      () => `if ${body()}; then ${body()}; else ${body()}; fi`,
      () => `for ${name()} in ${some(3, () => word(0))}; do ${body()}; done`,
      () => `for ((i${depth} = 0; i${depth} < 2; i${depth}++)); do ${body()}; done`,
      () => `while read -r ${name()}; do ${body()}; done <<< $'k1\\nnew'`,
      () => `case ${word(0)} in a|k*) ${body()} ${pick(";;", ";&", ";;&")} *) ${body()} ;; esac`,
      () => `f() { ${body().replaceAll(/\bf /g, ": ")}; }`,
      () => `bash -c ${quote([body()])} _ ${some(2, () => word(0))}`,
      () => `eval ${quote([body()])}`,
      () => `trap ${quote([program(0)])} EXIT`,
      () => pick(`bash <<< ${quote([body()])}`, `printf '%s\\n' ${quote([body()])} | bash`),
      () => `echo ${quote([program(0)])} > run${++scripts}; ${pick("bash", ".")} ./run${scripts} ${text()}`,
    );
  };
  const command = (depth) => (depth > 0 && below(5) < 2 ? compound(depth) : simple(depth));
  // Stages run at once, so only the first touches files: otherwise a glob's matches would depend on a race.
  const laterStage = () => pick(`${stub()} "$${name()}"`, `read -r ${name()}`, `${name()}=${text()}`, "cd sub", "exit");
  const list = (depth) => {
    let line = command(depth);
    for (let more = below(3); more > 0; more--) {
      const joint = pick("; ", "; ", " && ", " || ", " | ", "\n");
      line += joint + (joint === " | " ? laterStage() : command(depth));
    }
    return line;
  };
  return () => `x=${text()} y=${text()} z=${text()}; list=(k1 b); ${list(2)}`;
}
