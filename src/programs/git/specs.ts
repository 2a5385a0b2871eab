import type { BuiltInSpecs } from "../spec/invocation";
import { GIT_CHANGERS } from "./changer-specs";
import { recogniseGit } from "./command";
import { runsDashedForm } from "./inner-commands";
import { GIT_MODES } from "./mode-specs";
import { GIT_READERS } from "./reader-specs";

export const GIT: BuiltInSpecs = {
  git: {
    is: "reader",
    optionsFirst: true,
    ignore: `-c= --config-env= --git-dir= --work-tree= --namespace= --attr-source= --super-prefix= --shallow-file=
      --exec-path=? -p|--paginate -P|--no-pager --bare --no-replace-objects --no-optional-locks --no-lazy-fetch
      --no-advice --literal-pathspecs --no-literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs
      -v|--version -h|--help --html-path --man-path --info-path --list-cmds=?`,
    options: { "-C=": "chdir" },
    subcommands: { ...GIT_READERS, ...GIT_MODES, ...GIT_CHANGERS },
    recognise: recogniseGit,
  },
  "git-push|git-send-pack|git-http-push|git-subtree|git-commit|git-reset|git-submodule": {
    operands: "text...",
    recognise: runsDashedForm,
  },
};
