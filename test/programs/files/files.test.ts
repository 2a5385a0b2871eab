import { describe, expect, test } from "vitest";
import { cases, invoked } from "../outline";
import { sampleProject } from "../sample";

const project = sampleProject();

describe("tools that only look", () => {
  cases(
    project,
    `
    ls -la $MANY → reader
    stat -c %s a → reader
    file -b a → reader
    file -C -m magic → reader; write ./…; read magic
    realpath a → reader; prints path
    realpath --relative-to=. a → reader
    readlink a → reader
    tree -aL 2 -I -o src → reader
    tree -Lo 2 out src → reader; write out
    tree -R -L 1 docs → reader; write docs/…/00Tree.html`,
  );
});

describe("writers", () => {
  cases(
    project,
    `
    rm -rf -- a -b → writer; write-tree a; write-tree -b
    rm $X → writer; write-tree $X
    rm --version → reader; rehearses
    mkdir -p -m 700 a/b → writer; write a/b
    touch -r a -d now b → writer; write b
    truncate -s 0 a → writer; write a
    chmod +x a → writer; write a
    chmod -x a → writer; write a
    chmod -R 755 docs → writer; write-tree docs
    chown --reference=a b → writer; write b
    chmod -N a b → writer; write a; write b
    dd if=a bs=1 → reader; read a
    dd if=a of=b → reader; read a; write b
    dd $X → reader; unknown
    mktemp -d → writer; write /tmp/tmp.XXXXXX; prints temporary
    mktemp out.XXX.md → writer; write out.XXXXXX
    mktemp -p docs → writer; write docs/tmp.XXXXXX
    mktemp -u → reader; prints temporary`,
  );
});

describe("where a copy ends up", () => {
  cases(
    project,
    `
    cp a.txt b → writer; read a.txt; write b
    cp a.txt docs → writer; read a.txt; write docs/a.txt
    cp a.txt new/ → writer; read a.txt; write new/a.txt
    cp -t new x/a b → writer; read x/a; write new/a; read b; write new/b
    cp $X docs → writer; unknown; read $X; write docs/…
    cp -T a.txt docs → writer; read a.txt; write docs
    cp src/$GLOB.js new → writer; read src/$GLOB.js; write new/….js
    cp -- a.txt $X → writer; read a.txt; write $X; write $X/a.txt
    cp --parents x/a docs → writer; read x/a; write docs/x/a
    cp -b a.txt b → writer; read a.txt; write b~; write b
    cp -r template new → writer; sweep template; write-tree new
    cp -r template docs → writer; sweep template; write-tree docs/template
    cp -a template/. . → writer; sweep template/.; write ./one; write-tree ./sub
    cp -l a.txt b → writer; read a.txt; write b; write a.txt
    mv a.txt docs → writer; read a.txt; write docs/a.txt; write a.txt
    mv docs new → writer; sweep docs; write-tree new; write-tree docs
    ln -s ../a.txt docs → writer; write docs/a.txt
    ln -s /etc/hosts → writer; write ./hosts
    ln a.txt b → writer; read a.txt; write b; write a.txt
    install -m 755 a.txt docs → writer; read a.txt; write docs/a.txt
    install -d a b → writer; write a; write b
    cp -S x a.txt b → foreign; read a.txt; write bx; write b
    install -S -d a docs → foreign; read a; write docs/a-d; write docs/a`,
  );

  test("a folder that an earlier clause made may be the destination", () => {
    const notes = invoked("mkdir -p new/sub", project).actions.filter(({ kind }) => kind === "note");
    const recall = (key) => notes.find((note) => note.key === key)?.value;
    const writes = invoked("cp a.txt new", project, { recall }).actions.filter(({ kind }) => kind === "write");
    expect(writes.map(({ path }) => path)).toEqual([["new"], ["new/a.txt"]]);
  });

  test.each([
    ["cp a.txt b", { copyOf: ["a.txt"] }],
    ["ln -s a.txt b", { linkTo: ["a.txt"] }],
    ["tee -a b", { input: "append" }],
    ["chmod +x b", { copyOf: ["b"] }],
  ])("%s says what the path becomes", (line, becomes) => {
    expect(invoked(line, project).actions.at(-1)).toMatchObject({ kind: "write", path: ["b"], becomes });
  });
});

describe("archives", () => {
  cases(
    project,
    `
    tar tzvf a.tgz → reader; read a.tgz
    tar -xOf a.tar x → reader; read a.tar
    tar -czf - src → reader; sweep src
    tar -xf a.tar → reader; read a.tar; write ./…
    tar xfC a.tar docs → reader; read a.tar; write docs/…
    tar --extract --file a.tar -C docs x → reader; read a.tar; write-tree docs/x
    tar -xf a.tar x -C docs y → reader; read a.tar; write-tree docs/x; write-tree docs/y; write-tree x; write-tree y
    tar -xPf a.tar → reader; read a.tar; write-tree a name in the archive
    tar cf a.tar -C docs x --remove-files → reader; write a.tar; sweep docs/x; write-tree docs/x
    tar --delete -f a.tar x → reader; write a.tar; sweep x
    tar -cf - -T list --remove-files → reader; read list; write-tree a listed name
    tar -xf a.tar --strip=1 --no-mac-metadata → reader; read a.tar; write ./…
    tar -tf a.tar --index-file=out → reader; write out; read a.tar
    tar -tf a.tar -I 'git push' → foreign; shell git push; read a.tar
    tar -tf a.tar '--checkpoint-action=exec=git push' → foreign; read a.tar; shell git push
    tar -tf host:a.tar → foreign; read host:a.tar
    gzip a → writer; read a; write a.gz; write a
    gzip -9k a → writer; read a; write a.gz
    gunzip a.tgz → writer; read a.tgz; write a.tar; write a.tgz
    gzip -dc a.gz → reader; read a.gz
    gzip -l a.gz → reader; read a.gz
    gzip → reader
    xz -t -z a → writer; read a; write a.xz; write a
    zstdcat -o out a.zst → reader; write out; read a.zst
    zcat a.gz → reader; read a.gz
    unzip -l a.zip → reader; read a.zip
    unzip -p a.zip x → reader; read a.zip
    unzip -o a.zip -d docs → writer; read a.zip; write docs/…
    unzip a.zip x -l → writer; read a.zip; write ./…; write ./x
    unzip -l-l a.zip → foreign; read a.zip
    zip -r out src -x .env → reader; sweep src; write out.zip
    zip -m out.zip a → reader; read a; write out.zip; write-tree a
    zip -sf a.zip → reader`,
  );
});

describe("the system", () => {
  cases(
    project,
    `
    date -u +%F → reader
    date +%s → reader; prints number
    date -s now → foreign
    date 01011200 → foreign
    date -f +%s +a +1 → foreign; may-read +%s
    ip -br addr show eth0 → reader
    ip addr add 1 → foreign
    hostname -s → reader
    hostname other → foreign
    which git → reader; prints path
    ps aux → reader
    sleep $X → plumbing
    man -P 'git push' ls → foreign; shell git push; may-read ls`,
  );
});

describe("help, and what bsdtar reads otherwise", () =>
  cases(
    project,
    `
    gzip -r a.txt → writer; read a.txt; write a.txt.gz; write a.txt
    tree --info a.txt docs → reader; read a.txt
    rm --help → reader; rehearses
    cp --version → reader; rehearses
    rm a --help → writer; write-tree a
    file -m magic a → reader; read magic; read a
    tar xf a.tar a -O → reader; read a.tar; write-tree a
    bsdtar -cf - @list → foreign; sweep @list; read list
    tar -tf a.tar --show-transformed-names → reader; read a.tar`,
  ));
