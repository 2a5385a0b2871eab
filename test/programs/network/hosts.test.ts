import { describe } from "vitest";
import { scratchProject } from "../../support/scratch";
import { cases } from "../outline";

const project = scratchProject({
  "src/a.ts": "",
  "merge.json": '{"query":"mutation { mergePullRequest }"}',
  "~/.ssh/config":
    "Include conf.d/*\r\nHost work\r\n  HostName GitHub.com\r\nHost db-* !db-test\r\n  ProxyJump gate\r\n",
  "~/.ssh/conf.d/gate": "Host gate\n  HostName = gate.example.com\n",
  ".git/HEAD": "ref: refs/heads/topic\n",
  ".git/config": `[remote "origin"]\nurl = git@work:o/r.git\nfetch = +refs/heads/*:refs/remotes/origin/*
    [remote "split"]\nurl = https://read.example.com/r\npushurl = ssh://git@write.example.com:2222/r
    [remote "near"]\nurl = ../near.git\n[url "https://mirror.example.com/"]\ninsteadOf = short:\n`,
  ".gitmodules": '[submodule "a"]\nurl = https://sub.example.com/a\n',
});

describe("the host of a URL", () =>
  cases(
    project,
    String.raw`
    curl HTTPS://Docs.Example.com.:8443/a → foreign; fetch docs.example.com
    curl docs.example.com/a → foreign; fetch docs.example.com
    curl https://github.com@evil.example/ → foreign; network evil.example
    curl 'https://github.com\@evil.example/' → foreign; network evil.example
    curl 'https://evil.example#@github.com/' → foreign; network evil.example
    curl 'https://{github.com,evil.example}/' → foreign; fetch <host>
    curl http://0x7f.1/ 'http://[::1]:80/' → foreign; fetch 127.0.0.1; fetch [::1]
    curl http://localhost:$N/ → foreign; fetch localhost
    curl https://github.com$X → foreign; network <host>
    curl https://$X.github.com/ → foreign; network <host>
    curl https://token:$X@github.com/ → foreign; network github.com
    curl https://evil.example:$X@github.com/ → foreign; network <host>
    curl file:///etc/hosts → foreign; read /etc/hosts
    curl --retry 3 --oauth2-bearer abc --url https://a.example → foreign; network a.example
    curl -x proxy.example:3128 https://a.example → foreign; network a.example; network proxy.example
    curl --connect-to ::b.example: https://a.example → foreign; network a.example; network b.example
    curl --resolve a.example:443:10.0.0.1 https://a.example → foreign; network a.example; network 10.0.0.1
    curl -K urls → foreign; read urls; network <host>
    wget -qO- -i urls → foreign; read urls; network <host>
    ncat -d 5 -x dump a.example 80 → foreign; write dump; network a.example
    nc -d -x proxy.example:1080 a.example 80 → foreign; network a.example; network proxy.example
    glab mr create --auto-merge → foreign; = glab mr merge; publishes
    gh api --hostname git.example user → reader; network git.example; as gh api GET user
    curl --ssl-sessions s --trace-config all https://a.example → foreign; write s; network a.example
    curl --version → reader`,
  ));

describe("a plain fetch", () =>
  cases(
    project,
    `
    curl -fsSL -m 5 -H 'Accept: text/html' https://a.example → foreign; fetch a.example
    curl -I https://a.example/$N → foreign; fetch a.example
    curl -G --data-urlencode q=hook https://a.example → foreign; fetch a.example
    curl -G -d @notes https://a.example → foreign; read notes; network a.example
    curl https://a.example/$X → foreign; network a.example
    curl -A $X https://a.example → foreign; network a.example
    curl -X DELETE https://a.example → foreign; network a.example
    curl -d a=1 https://a.example → foreign; network a.example
    curl -n https://a.example → foreign; network a.example
    curl -H 'X-HTTP-Method-Override: DELETE' https://a.example → foreign; network a.example
    curl gopher://a.example/_FLUSHALL → foreign; network a.example
    curl -w '%output{log}x' https://a.example → foreign; write log; network a.example
    wget -nv -O - https://a.example → foreign; fetch a.example
    wget -O - --post-data a=1 https://a.example → foreign; network a.example`,
  ));

describe("a request to a forge", () =>
  cases(
    project,
    `
    curl -X PUT https://api.github.com/repos/o/r/pulls/1/merge → foreign; network api.github.com; = gh pr merge; publishes
    curl https://api.github.com/repos/o/r/pulls/1/merge → foreign; fetch api.github.com
    curl -X PUT $SHA/repos/o/r/pulls/1/merge → foreign; network <host>; = gh pr merge; publishes
    wget -O- --method=PUT https://git.example/api/v4/projects/1/merge_requests/2/merge → foreign; network git.example; = glab mr merge; publishes
    curl -d @merge.json https://api.github.com/graphql → foreign; read merge.json; network api.github.com; = gh pr merge; publishes
    curl -X PATCH -d '{"force":true}' https://api.github.com/repos/o/r/git/refs/heads/Main → foreign; network api.github.com; push Main; = git push --force
    curl -d '{}' http://localhost:3000/shop/releases → foreign; network localhost`,
  ));

describe("ssh and its kin", () =>
  cases(
    project,
    `
    ssh me@work → foreign; network github.com
    ssh $SHA@a.example → foreign; network a.example
    ssh ssh://me@a.example:22 → foreign; network a.example
    ssh db-1 → foreign; network db-1; network gate.example.com
    ssh db-test → foreign; network db-test
    ssh -J j.example -o HostName=b.example a.example → foreign; network b.example; network j.example
    ssh -N -L 5432:db.example:5432 a.example → foreign; network a.example; network db.example
    ssh -V → foreign
    scp -r src work:x → foreign; sweep src; network github.com
    scp -o 'ProxyCommand git push' src/a.ts a.example: → foreign; read src/a.ts; shell git push; network a.example
    sftp me@a.example:/srv → foreign; network a.example
    rsync -a --exclude .env src/ a.example::module → foreign; sweep src/ -.env; network a.example
    rsync -a --include .env --exclude '.*' src/ a.example: → foreign; sweep src/; network a.example
    rsync -a --include '*/' --include '*.js' --exclude '*' src/ a.example: → foreign; sweep src/ +*.js; network a.example
    rsync -a --filter ':- .gitignore' src/ rsync://a.example/m → foreign; sweep src/ -(ignored); network a.example
    nc -zv -w 2 a.example 80 → foreign; network a.example
    nc -l 8080 → foreign; network <host>
    socat - TCP:a.example:80,retry=1 → foreign; network a.example`,
  ));

describe("git's remotes", () =>
  cases(
    project,
    `
    git fetch → foreign; fetch github.com
    git fetch near → foreign
    git fetch --all → foreign; fetch github.com; fetch read.example.com
    git pull split main → foreign; fetch read.example.com
    git push split topic → foreign; network write.example.com; push topic
    git ls-remote short:r → reader; fetch mirror.example.com
    git ls-remote $SHA → reader; network <host>
    git ls-remote 'ext::sh -c x' → reader; fetch <host>
    git remote update → foreign; fetch github.com; fetch read.example.com
    git archive --remote=a.example:r HEAD → foreign; fetch a.example
    git submodule update --init → foreign; fetch sub.example.com
    git submodule add https://a.example/r → foreign; fetch a.example
    git subtree pull -P lib https://a.example/r main → foreign; fetch a.example`,
  ));
