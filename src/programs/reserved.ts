/**
 * The programs that a policy cannot describe for itself. This list does not grow with the catalogue: a policy that
 * describes some other program keeps its own spec when that program gets a built-in one.
 */
const RESERVED = `7z 7za 7zz Rscript [ ag apropos arch asdf ash autopep8 awk aws b2sum base32 base64 basename basenc bash bat batcat
  bc biome black brew bsdtar bun bundle bundler bunx bunzip2 busybox bzcat bzgrep bzip2 caffeinate cal cargo cat cc
  changeset chflags chgrp chmod chown chronic chroot chrt cksum clang clang-format clear cmake cmd.exe cmp col colrm
  column comm command conc concurrently conda cp cross-env cross-env-shell csh csplit curl cut dash date
  dbus-run-session dd deno df diff diff3 dir dircolors direnv dirname doas docker docker-compose dos2unix dotnet du
  echo ed egrep elixir env eslint ex exa expand expr eza factor fakeroot faketime fallocate false fd fdfind fgrep
  file find fish flit flock fmt fold free g++ gawk gcc gcp gdate gem genv getconf getfacl gfind ggrep gh gh-pages
  ghead git git-commit git-http-push git-push git-reset git-send-pack git-submodule git-subtree gln gls gmake gmv go
  gofmt gofumpt goimports gojq golangci-lint gosu greadlink grealpath grep groups gsed gsort gsplit gstat gstdbuf
  gtail gtar gtime gtimeout gunzip gxargs gzcat gzip hatch hd head helm hexdump hostid hostname hyperfine iconv id
  ifne install ionice isort java javac join jq julia just ksh kubectl lerna less link ln locale logname look ls
  lsattr lsb_release lsblk lscpu lsd lsof ltrace lua luajit lzcat lzma make mamba man mawk md5 md5sum micromamba mise
  mix mkdir mkfifo mksh mktemp more mv mvn mypy namei nano nawk ncal nerdctl netstat nice ninja nl node nodejs nodenv
  nohup np npm npm-run-all npm-run-all2 nproc npx nsenter nu numfmt nvim oc od osascript oxlint parallel paste patch
  pathchk pdm perl pgrep php pidof pip pip3 pipenv pipx pkexec pnpm pnpx podman podman-compose poetry powershell
  powershell.exe pr prettier printenv printf proxychains proxychains4 ps pstree pwd pwsh pyenv pypy pypy3 python
  python2 python3 python3.10 python3.11 python3.12 python3.13 python3.14 python3.8 python3.9 rbash rbenv readlink
  realpath red release-it rev rg rlwrap rm rmdir rsync rtx rubocop ruby ruff run-p run-s runuser rustc rustfmt rustup
  rye sandbox-exec scp script sdiff sed semantic-release seq setpriv setsid sh sha1sum sha224sum sha256sum sha384sum
  sha512sum shasum shellcheck shfmt shred shuf sleep sort split sponge ss ssh sshpass stat stdbuf strace strings
  stylelint su su-exec sudo sudoedit sum sw_vers swift tac tail tar taskset tcsh tee terraform test time timeout tofu
  top torsocks touch toybox tput tr tree true truncate ts-node tsc tsort tsx tty turbo twine uname unbuffer unexpand
  uniq unix2dos unlink unlzma unshare unxz unzip unzstd uptime users uuidgen uv uvx valgrind vdir vi vim vm_stat
  vmstat w watch wc wget whatis whereis which who whoami xargs xmllint xvfb-run xxd xz xzcat xzgrep yapf yarn yarnpkg
  yes yq zcat zcmp zdiff zegrep zfgrep zgrep zip zipinfo zless zmore zsh zstd zstdcat`;

export function isReserved(program: string): boolean {
  return RESERVED.includes(program) && RESERVED.split(/\s+/).includes(program);
}
