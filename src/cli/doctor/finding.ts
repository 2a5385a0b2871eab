import { version } from "../../../package.json";

/** Something that keeps a rule from holding. docs/doctor.md lists each kind. */
export interface DoctorFinding {
  readonly kind: string;
  readonly message: string;
  readonly fix: string;
  readonly file?: string;
  readonly line?: number;
  readonly stage?: string;
  readonly rule?: string;
}

/** What one part of the examination found, and what it saw in order. */
export interface Checked {
  readonly findings: readonly DoctorFinding[];
  readonly notes: readonly string[];
}

const GLOBAL_INSTALL = `\`npm install --global ./stagefence-${version}.tgz\``;

/** The package is not on the npm registry, so its bare name would install nothing, or a stranger's code. */
export const INSTALL_ADVICE = {
  global: `Install it from its tarball: ${GLOBAL_INSTALL}.`,
  any: `Run \`npm install\` if the project depends on it. Otherwise add its tarball or git URL with \`npm install --save-dev\`, or run ${GLOBAL_INSTALL}.`,
} as const;
