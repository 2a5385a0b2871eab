// The commands of glab that merge, push or release, checked against the help of glab 1.91.
// The rest are a foreign program's.

import { unflatten } from "../../model/word";
import { pushesBranches } from "../git/push";
import { methodOf } from "../network/http";
import { amountsTo, inTurn } from "../spec/amend";
import { hasOption, valuesOf } from "../spec/argv";
import type { BuiltInSpec, Recogniser } from "../spec/invocation";
import { readEndpoint, routeOf } from "./endpoint";
import { withForgeRequest } from "./requests";

const PUBLISHES: BuiltInSpec = { publishes: true };

const pushesSource = pushesBranches((parsed, current) => [valuesOf(parsed, "--source-branch").at(-1) ?? current]);

/** `--fill` turns `--push` on. */
const createsRequest: Recogniser = (base, parsed, runContext) =>
  hasOption(parsed, "--push", "--fill") ? pushesSource(base, parsed, runContext) : base;

const mergesWhenGreen: Recogniser = (base, parsed) =>
  hasOption(parsed, "--auto-merge") ? amountsTo({ ...base, publishes: true }, "glab mr merge") : base;

const sendsRequest: Recogniser = (base, parsed) => {
  const implied = hasOption(parsed, "--field", "--form", "--input") ? "POST" : "GET";
  const method = methodOf(valuesOf(parsed, "--method").at(-1), implied);
  const route = routeOf(readEndpoint(parsed.operands[0] ?? []));
  return withForgeRequest(base, method, unflatten(`/api/v4${route}`), []);
};

export const GLAB: BuiltInSpec = {
  grammar: "pflag",
  ignore: "-R|--repo=",
  options: { "-h|--help": "help" },
  subcommands: {
    mr: {
      subcommands: {
        "merge|accept": PUBLISHES,
        "create|new": {
          ignore: "--push -f|--fill -s|--source-branch= -b|--target-branch= -t|--title= -d|--description= --auto-merge",
          recognise: inTurn(createsRequest, mergesWhenGreen),
        },
      },
    },
    stack: { subcommands: { sync: { recognise: pushesBranches((_, current) => [current]) } } },
    release: { subcommands: { create: PUBLISHES, upload: PUBLISHES, delete: PUBLISHES } },
    api: {
      ignore: "-X|--method= -F|--field|-f|--raw-field= -H|--header= --input= --form= --hostname= --output=",
      recognise: sendsRequest,
    },
  },
};
