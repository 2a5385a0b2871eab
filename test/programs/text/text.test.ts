import { describe } from "vitest";
import { cases } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("readers", () => {
  cases(
    project,
    `
    cat -n a b - → reader; read a; read b
    cat $MANY → reader; read $MANY
    head -20 a → reader; read a
    head -n 5 -c1 a → reader; read a
    tail -n +$N -f a → reader; read a
    cut -d : -f 1 a → reader; read a
    tr -d a-z → reader
    diff -u --label x a b → reader; read a; read b
    wc -l → reader; prints number
    wc -l a → reader; read a
    wc -l $MANY → reader; read $MANY
    seq 1 $N → reader; prints number
    seq -f -i%g 3 → reader
    sdiff -o out a b → reader; write out; read a; read b
    wc --help → reader
    wc --files0-from=list → reader; read list
    grep -rn -A 3 '--include=*.ts' TODO src → reader; sweep src +*.ts
    grep -e -i -e --output a → reader; read a
    grep -f patterns a → reader; read patterns; read a
    grep x $MANY → reader; read $MANY
    grep -c x a → reader; read a; prints number
    grep -c x a b → reader; read a; read b
    grep -cH x a → reader; read a
    grep '--filter=*:sh' x a → foreign; read a
    rg -n -t js -C2 -r y x src → reader; sweep src +*.js +*.jsx +*.cjs +*.mjs +*.vue -(ignored)
    rg --files src → reader
    rg --pre tee x a → foreign; shell tee; sweep a -(hidden) -(ignored)
    rg x $MANY → reader; sweep $MANY -(hidden) -(ignored); unknown
    rg -e $X -- $MANY → reader; sweep $MANY -(hidden) -(ignored)
    jq -r --arg a b .x a → reader; read a
    jq --rawfile s .env -n . → reader; read .env
    jq -f prog.jq a → reader; read prog.jq; read a
    yq -o=json .a a.yml → reader; may-read .a; read a.yml`,
  );
});

describe("readers that can write", () => {
  cases(
    project,
    `
    sort -t, -k2,2nr a → reader; read a
    sort -ro out a → reader; write out; read a
    sort a --out=out → reader; write out; read a
    sort -k -o a → reader; read a
    sort --compress-program=sh a → foreign; shell sh; read a
    sort --new-option a → foreign; read a
    sort $X → reader; read $X; unknown
    sort src/$GLOB → reader; read src/$GLOB
    uniq -c -f 1 a → reader; read a
    uniq a out → reader; read a; write out
    uniq a - → reader; read a
    uniq $MANY → reader; read $MANY; write $MANY
    shuf -o out a → reader; write out; read a
    xxd -l 64 a → reader; read a
    xxd -ps a → reader; read a
    xxd -ps a out → reader; read a; write out
    xxd -cols 8 -r a out → reader; read a; write out
    base64 -d -i a -o out → reader; write out; read a
    iconv -f utf-8 -t ascii --output=out a → reader; may-read utf-8; may-read ascii; write out; read a
    less -o log a → reader; write log; read a
    xmllint --format -o out a → reader; write out; read a
    yq -i .a=1 a.yml → writer; write a.yml
    yq -i a.yml → writer; write a.yml
    yq eval --inplace .a=1 a.yml → writer; write a.yml
    yq -i e .a=1 a.yml → writer; write a.yml
    yq -s .name a.yml → reader; unknown; may-read a.yml`,
  );
});

describe("writers", () => {
  cases(
    project,
    `
    tee → reader
    tee -a a - → reader; write a; write -
    split -l 10 a part- → writer; read a; write part-…
    csplit -f part a 3 → writer; read a; write part…
    patch -p1 -i fix.patch → writer; read fix.patch; write src/old.ts; write src/new.ts; write ./…
    «+++ b/x/y⏎» | patch -d docs → writer; chdir docs; write y; write ./…
    patch a fix.patch → writer; read a; read fix.patch; write a
    patch --dry-run -p1 -i fix.patch → reader; read fix.patch; rehearses
    ed -s a → foreign; write a; may-read a
    vim .env → foreign; write .env; may-read .env
    sqlite3 db '.read .env' "select readfile('a.key')" → foreign; may-read db; may-read .env; may-read a.key
    ldd --version → reader; rehearses
    ldd a.out → foreign; may-read a.out`,
  );
});

describe("grammars of their own, and files that are named indirectly", () =>
  cases(
    project,
    `
    xxd -u1c a out → reader; read a; write out
    xxd -colsx 8 -g1 --len 4 a → reader; read a
    xxd -capitalize a out → reader; read a; write out
    sort -o=out a → reader; write =out; write out; read a
    «a.txt» | sort --files0-from=- → reader; read a.txt
    strings @list → foreign; read @list; read list
    nm --plugin x a → foreign; read a
    objdump -h -j .text a → reader; read a
    iconv -f ./map -t utf8 a → reader; may-read ./map; may-read utf8; read a
    openssl base64 -in a → foreign; may-read a; may-read base64
    split --help → reader; rehearses`,
  ));
