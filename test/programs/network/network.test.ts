import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

const project = scratchProject({
  "a.txt": "a",
  "docs/guide.md": "guide",
  "template/one": "1",
  "template/sub/two": "2",
});

describe("copies, logins and downloads", () =>
  cases(
    project,
    `
    rsync -a template new → writer; sweep template; write-tree new/template
    rsync -a --delete template/ new → writer; sweep template/; write-tree new
    rsync -an template/ new → reader
    rsync a.txt docs --chown a:b → writer; read a.txt; write docs/a.txt
    rsync --backup-dir=../old a.txt docs → writer; read a.txt; write docs/a.txt; write docs/../old/…
    rsync -T /tmp a.txt docs/ → writer; read a.txt; write docs/a.txt; write /tmp/…
    rsync --partial-dir=p a.txt docs/b → writer; read a.txt; write docs/b; write docs/b/p/…; write docs/./p/…
    rsync --write-batch=b a.txt docs → writer; write b; read a.txt; write docs/a.txt; write b.sh
    rsync --version → reader
    rsync -a a.txt host:x → foreign; read a.txt; network host
    scp host:x/b docs → foreign; write docs/b; network host
    curl -sSo out https://example.com/a → foreign; write out; fetch example.com
    curl -o - -D - https://example.com/a → foreign; fetch example.com
    curl -O --output-dir docs https://example.com/a.md → foreign; write docs/a.md; fetch example.com
    curl -d @.env -F 'f=@key;type=a/b' -T up https://example.com → foreign; read up; read .env; read key; network example.com
    curl file:///etc/passwd → foreign; read /etc/passwd
    wget -qO- https://example.com/a → foreign; fetch example.com
    wget -P docs https://example.com/a → foreign; write docs/a; fetch example.com
    ssh -p 22 host -t git push -f → foreign; remote-shell git push -f; network host
    ssh -o 'ProxyCommand=git push' host → foreign; shell git push; network host`,
  ));
