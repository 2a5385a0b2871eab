// Checked against git 2.39, and against the usage that each built-in command of git 2.56 prints.

import type { BuiltInSpecs } from "../spec/invocation";
import { GIT_CHANGERS } from "./changer-specs";
import { recogniseGit } from "./command";
import { GIT_COMPANIONS, GIT_EXTENSIONS } from "./companions";
import { runsDashedForm, standsForGit } from "./inner-commands";
import { GIT_MODES } from "./mode-specs";
import { GIT_READERS } from "./reader-specs";

export const GIT: BuiltInSpecs = {
  git: {
    is: "reader",
    optionsFirst: true,
    ignore: `-c= --config-env= --git-dir= --work-tree= --namespace= --attr-source= --super-prefix= --shallow-file=
      --exec-path=? -p|--paginate -P|--no-pager --bare --no-replace-objects --no-optional-locks --no-lazy-fetch
      --no-advice --literal-pathspecs --no-literal-pathspecs --glob-pathspecs --noglob-pathspecs --icase-pathspecs
      -v|--version -h --html-path --man-path --info-path --list-cmds=?`,
    options: { "-C=": "chdir", "--help": "help" },
    subcommands: { ...GIT_READERS, ...GIT_MODES, ...GIT_CHANGERS, ...GIT_EXTENSIONS },
    recognise: recogniseGit,
  },
  "git-push|git-send-pack|git-http-push|git-subtree|git-commit|git-reset|git-submodule": {
    operands: "text...",
    recognise: runsDashedForm,
  },
  hub: { optionsFirst: true, operands: "text...", recognise: standsForGit },
  ...GIT_COMPANIONS,
};
