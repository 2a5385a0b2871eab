import { describe } from "vitest";
import { cases } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("sed", () => {
  cases(
    project,
    String.raw`
    sed -n 1,5p a → reader; read a
    sed -n $N,"$N"'p;'"$N"q a → reader; read a
    sed -n -e '/w x/,/^}/{p;}' -e '$=' a → reader; read a
    sed 's/e/w x/g;y/we/ew/' → reader
    sed -E 's|[|/]w||2I; \,w,d; 0~4!d' → reader
    sed ':a;N;$!ba;s/\n/ /g' → reader
    sed '1i w x; e rm' → reader
    sed '# w x' → reader
    sed -n '/a/w out; p' a → reader; write out; p; read a
    sed -n -e 1p -e '2W out' → reader; write out
    sed 's/a/b/gw out' → reader; write out
    sed 's/[/]/b/w out' → reader; write out
    sed '1{w out⏎}' → reader; write out
    sed ':a;w out' → reader; write out
    sed ':a;a\⏎w out' → reader; write out
    sed '1r .env' → reader; read .env
    sed '1e git push' → reader; shell git push
    sed s/a/b/e → reader; unknown
    sed e → reader; unknown
    sed 'w out⏎?' → reader; write out; unknown
    sed s/a/$X/ → reader; unknown
    sed s"$N"a"$N"b$N → reader; unknown
    sed -n 1p $X → reader; unknown; read $X
    sed -f edit.sed a → foreign; read edit.sed; write out.txt; read a
    sed -l -i 1d a → foreign; read a
    sed -H -n 1p a → reader; read a
    sed -n 'w out' -e p a → reader; write out; read w out; read a`,
  );
});

describe("sed -i", () => {
  cases(
    project,
    `
    sed -i s/a/b/ a b → writer; read a; read b; write a; write b
    sed -nEi 1p a → writer; read a; write a
    sed 1d a --in-pl → foreign; read a; write a
    sed -i.bak 1d a → writer; read a; write a; write a.bak
    sed -ie 1d a → writer; read a; write a; write ae
    sed '--in-place=old/*' 1d a → writer; read a; write a; write old/*
    sed -i '' s/a/b/ a → writer; read a; write a
    sed -i '' -e s/a/b/ a → writer; read a; write a
    sed -I .bak s/a/b/ a → writer; read a; write a; write a.bak
    sed -e 1d -i .env a → writer; read .env; read a; write .env; write a
    sed -i s/a/$X/ a → writer; unknown; read a; write a`,
  );
});

describe("awk", () => {
  cases(
    project,
    String.raw`
    awk -F, -v k=$X 'NR > 1 && $2 >= 80 { print $1 }' a → reader; read a
    awk '{ print ($1 > 2), a[$2 > 1]; if ($1 > 2) n++ }' k=1 a → reader; read a
    awk '/a|b>"/ || NF > 8 { print "system(x) > y | z" } # print > f' → reader
    awk '{ sub(/[^/]+$/, ""); print $1 / 2, $2 / 3 }' → reader
    awk '{ print⏎ x > 1 }' → reader
    awk 'NR >= '$N' && FILENAME == ARGV[1]' $MANY → reader; read $MANY
    awk '{ while ((getline line) > 0) n++ }' → reader
    awk '{ print > "out" }' → reader; write out
    awk '{ printf("%s", $1) >> ("out") }' → reader; write out
    awk '{ print $1,⏎ $2 > "docs/" $1 }' → reader; write docs/…
    awk '{ print > out }' → reader; write out
    awk '{ print > "/dev/stderr" }' → reader; write /dev/stderr
    awk '{ getline line < ".env" }' → reader; read .env
    awk '{ getline < "/inet/tcp/0/host/80" }' → reader; unknown
    awk 'BEGIN { system("git push") }' → reader; shell git push
    awk '{ system("git push " $1) }' → reader; shell git push …; unknown; code { system("git push " $1) }
    awk '{ print "git push" | "sh" }' → reader; shell sh; shell git push
    awk '{ system($0) }' → reader; unknown; code { system($0) }
    awk '{ print | "sort -o out" }' → reader; shell sort -o out
    awk 'BEGIN { while (("date" | getline d) > 0) print d }' → reader; shell date
    awk 'BEGIN { "rm " "a" | getline }' → reader; unknown; code BEGIN { "rm " "a" | getline }
    awk 'BEGIN { system("\162m") }' → reader; unknown; code BEGIN { system("\162m") }`,
  );
});

describe("awk that is not understood", () => {
  cases(
    project,
    String.raw`
    awk '{ x = a / 2; system("id"); y = b / 2 }' → reader; shell id
    awk '{ x = a++ / 2; system("id"); y = b / 2 }' → reader; unknown
    awk '{ if (a) /"/; system("id"); /"/ }' → reader; unknown
    awk '/[\]/; { system("id") } /]/' → reader; unknown
    awk 'BEGIN { x = 0xasystem("id") }' → reader; unknown
    awk 'BEGIN { f = "system"; @f("id") }' → reader; unknown
    awk '@load "rwarray"' → reader; unknown
    awk 'BEGIN { ENVIRON["PATH"] = "."; system("ls") }' → reader; shell ls; unknown
    awk 'BEGIN { ARGV[1] = ".env" } 1' → reader; unknown
    awk /$X/ → reader; unknown
    awk -f run.awk a → foreign; read run.awk; shell git push; read a
    awk -i inplace 1 a → writer; read a; write a
    awk -i lib 1 a → foreign; read a
    awk -oout 1 → reader; write out
    awk -e 1 -e '{ print > "out" }' a → reader; write out; read a`,
  );
});

describe("find", () => {
  cases(
    project,
    `
    find . -name '*.js' -not -path './.git/*' -newermt 2020-01-01 → reader
    find -L src -type f '(' -name -delete -o -name -exec ')' -printf %p → reader
    find src -name $X -mtime -$N → reader
    find src -print0 → reader; prints path
    find src -print0 -printf -i → reader
    find $X -type f → reader; unknown
    find . -name $MANY → reader; unknown
    find . -new-primary → reader; unknown
    find . -fprint out -fprintf log %p -fls ls → reader; write out; write log; write ls
    find docs -delete → reader; write-tree docs; write docs/…
    find docs -empty -delete → reader; write docs/…
    find a.txt -mtime +1 -delete → reader; write a.txt
    find . -name '*.pyc' -delete → reader; write ./…/*.pyc
    find . -name a.txt -delete → reader; write ./a.txt; write ./…/a.txt
    find . '(' -name '*.a' -o -name '*.b' ')' -delete → reader; write ./…/*.a; write ./…/*.b
    find . -name '*.a' -o -empty -delete → reader; write ./…
    find . '!' -name '*.a' -delete → reader; write ./…
    find . -not '(' -name '*.a' ')' -delete → reader; write ./…
    find . -name .env -exec cat {} + → reader; command cat ./…/.env
    find a b -exec cp {} {}.bak ';' → reader; command cp a/… a/….bak; command cp b/… b/….bak
    find . -exec echo + -delete ';' -ok git push ';' → reader; command echo + -delete; command git push
    find . -exec true ';' -delete → reader; command true; write ./…
    find . -exec echo x{} + -name ';' → reader; command echo x./… + -name
    find . -exec echo $X -delete -exec echo ';' → reader; unknown; command echo $X -delete -exec echo
    find docs -type f -execdir rm {} ';' → reader; command rm ./… in docs/…
    find docs -execdir touch x ';' → reader; command touch x in …`,
  );
});

describe("fd", () => {
  cases(
    project,
    `
    fd -H -e ts x src → reader
    fd x src -x wc -l → reader; command wc -l src/…
    fd -HX rm -f {} → reader; command rm -f ./…
    fd --exec=cp {} {.}.bak → reader; command cp ./… ./….bak
    fd -x true ';' -x rm → reader; command true ./…; unknown
    fd $X → reader; unknown
    fd --base-directory src -x touch docs/a → reader; chdir src; command touch docs/a ./…
    fd -C src --changed-after 1d --hyperlink x → reader; chdir src`,
  );
});

describe("files that a query opens, and options that came late", () =>
  cases(
    project,
    `
    yq -n 'load_str(".env")' → reader; may-read load_str(".env"); read .env
    yq e '.a = strload("b")' a → reader; may-read .a = strload("b"); read a; read b
    yq 'load(.path)' a → foreign; may-read load(.path); read a
    yq 'eval(.code)' a → foreign; may-read eval(.code); read a
    yq .payload a → reader; may-read .payload; read a
    jq -n 'import "keys" as $k; $k' → reader; may-read ./keys.json
    sed README.md -n -e p → reader; read README.md
    sed src/util.js -e 1d → reader; read src/util.js
    gawk -p 1 → reader; write .; write awkprof.out
    fd --strip-cwd-prefix js → reader
    fd --strip-cwd-prefix -x ls → foreign; command ls ./…
    sed wow -e p → reader; write ow; read wow
    rg --ignore-vcs --require-git --no-fixed-strings x a.txt → reader; read a.txt
    fd --no-hidden js → reader`,
  ));
