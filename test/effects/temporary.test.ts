import { verdicts } from "./verdicts";

verdicts("what may lie outside a fresh temporary file", "deny", [
  ["read-only", 't=$(mktemp -p src) && git diff > "$t"'],
  ["read-only", "t=$(mktemp x.XXXX); echo > $t"],
  ["read-only", "t=$(mktemp); ln -sf $PWD/README.md $t; echo > $t"],
  ["read-only", "d=$(mktemp -d); echo > $d/../x"],
  ["read-only", "d=$(mktemp -d -t foo); echo > $d/tmp/x"],
  ["read-only", "d=$(mktemp -d -t foo); rm -rf $d/*"],
  ["read-only", "t=$(mktemp); echo > $t; mv $t README.md"],
  ["read-only", "t=$(mktemp); echo > ${t##*/}"],
  ["read-only", "t=$(mktemp); k && t=README.md; echo > $t"],
  ["read-only", "d=$(mktemp -d); patch -d $d -p1 < README.md; tar -xf a.tar -C $d; echo > $d/a"],
  ["read-only", "t=$(ulimit -n 1; mktemp); echo > $t"],
  ["read-only", "t=$(set -e; false; mktemp); echo > $t"],
  ["read-only", "t=$(: ${x:?}; mktemp); echo > $t"],
]);

verdicts("what mktemp has just made needs no grant", "allow", [
  ["read-only", 't=$(mktemp) && git diff > "$t" && wc -l "$t"'],
  ["read-only", "t=$(mktemp); git diff > $t; sed -n 1p $t; rm -f $t"],
  [
    "read-only",
    'd=$(mktemp -d); trap \'rm -rf "$d"\' EXIT; git show HEAD:README.md > "$d/a"; cp README.md "$d/b"; diff "$d/a" "$d/b"',
  ],
  ["read-only", 't=$(mktemp /tmp/x.XXXXXX.json); echo > "$t"'],
  ["read-only", 't=$(mktemp -t rev.XXXX); git diff | tee "$t" | wc -l'],
  ["read-only", 't=$(mktemp --suffix=.md); echo > "$t"'],
  ["docs", 'tmp=$(mktemp) && sed \'1d\' docs/release.md > "$tmp" && mv "$tmp" docs/release.md'],
  ["read-only", 'set -euo pipefail; d=$(mktemp -d); cd "$d" && echo x > f'],
]);
