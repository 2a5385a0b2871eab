import { describe } from "vitest";
import { cases } from "../table";

describe("readers", () => {
  cases`
    cat -n a b - => reader; read a; read b
    cat $@ => reader; read $@
    head -20 a => reader; read a
    head -n 5 -c1 a => reader; read a
    tail -n +$n -f a => reader; read a
    cut -d : -f 1 a => reader; read a
    tr -d a-z => reader
    diff -u --label x a b => reader; read a; read b
    wc -l => reader; prints number
    wc -l a => reader; read a
    wc -l $@ => reader; read $@
    seq 1 $n => reader; prints number
    seq -f -i%g 3 => reader
    sdiff -o out a b => reader; write out; read a; read b
    wc --help => reader
    wc --files0-from=list => reader; read list
    grep -rn -A 3 --include=*.ts TODO src => reader; read src
    grep -e -i -e --output a => reader; read a
    grep -f patterns a => reader; read patterns; read a
    grep x $@ => reader; read $@
    grep -c x a => reader; read a; prints number
    grep -c x a b => reader; read a; read b
    grep -cH x a => reader; read a
    grep --filter=*:sh x a => foreign; read a
    rg -n -t js -C2 -r y x src => reader; read src
    rg --files src => reader
    rg --pre tee x a => foreign; shell tee; read a
    rg x $@ => reader; read $@; unknown
    rg -e $x -- $@ => reader; read $@
    jq -r --arg a b .x a => reader; read a
    jq --rawfile s .env -n . => reader; read .env
    jq -f prog.jq a => reader; read prog.jq; read a
    yq -o=json .a a.yml => reader; may-read .a; read a.yml
  `;
});

describe("readers that can write", () => {
  cases`
    sort -t, -k2,2nr a => reader; read a
    sort -ro out a => reader; write out; read a
    sort a --out=out => reader; write out; read a
    sort -k -o a => reader; read a
    sort --compress-program=sh a => foreign; shell sh; read a
    sort --new-option a => foreign; read a
    sort $x => reader; read $x; unknown
    sort src/<glob> => reader; read src/<glob>
    uniq -c -f 1 a => reader; read a
    uniq a out => reader; read a; write out
    uniq a - => reader; read a
    uniq $@ => reader; read $@; write $@
    shuf -o out a => reader; write out; read a
    xxd -l 64 a => reader; read a
    xxd -ps a => reader; read a
    xxd -ps a out => reader; read a; write out
    xxd -cols 8 -r a out => reader; read a; write out
    base64 -d -i a -o out => reader; write out; read a
    iconv -f utf-8 -t ascii --output=out a => reader; write out; read a
    less -o log a => reader; write log; read a
    xmllint --format -o out a => reader; write out; read a
    yq -i .a=1 a.yml => writer; write a.yml
    yq -i a.yml => writer; write a.yml
    yq eval --inplace .a=1 a.yml => writer; write a.yml
    yq -i e .a=1 a.yml => writer; write a.yml
    yq -s .name a.yml => reader; unknown; may-read a.yml
  `;
});

describe("writers", () => {
  cases`
    tee => reader
    tee -a a - => reader; write a; write -
    split -l 10 a part- => writer; read a; write part-…
    csplit -f part a 3 => writer; read a; write part…
    patch -p1 -i fix.patch => writer; read fix.patch; write src/old.ts; write src/new.ts; write ./…
    «+++ b/x/y⏎» | patch -d docs => writer; chdir docs; write y; write ./…
    patch a fix.patch => writer; read a; read fix.patch; write a
    patch --dry-run -p1 -i fix.patch => reader; read fix.patch
    ed -s a => foreign; write a
  `;
});
