export const WORKFLOW_PATH = ".github/workflows/stagefence.yml";

/** A JSON string is a YAML string too. In an expression's place, GitHub would evaluate it. */
function sourceValue(source: string | undefined): string {
  const isUsable = source !== undefined && !source.includes("${{") && /[:/]/.test(source);
  return isUsable ? JSON.stringify(source) : "${{ vars.STAGEFENCE_SOURCE }}";
}

const CHECK_OUT_BASE = `- uses: actions/checkout@v5
        with:
          ref: \${{ github.event.pull_request.base.ref }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false`;

const INSTALL = 'npm install --global "${STAGEFENCE_SOURCE:?Set this repository variable to a tarball or git URL}"';

const CHECK_OUT_BRANCH = `- name: Check out the pull request
        run: |
          git -c credential.helper='!gh auth git-credential' fetch --quiet origin "refs/pull/$NUMBER/head"
          git checkout --quiet --force --detach "$HEAD"`;

/**
 * The GitHub workflow that reviews a pull request under its base branch's policy. `source` is what the project's
 * package.json installs stagefence from. A bare version is of no use: the package is not on the registry.
 */
export function workflowText(source?: string): string {
  return `# Written by \`stagefence init --ci\`. It is yours to edit.
name: stagefence

# With \`pull_request\`, a branch could rewrite this very file. Nothing below runs its code outside the sandbox:
# add no step that does, such as an install or a build, after "Check out the pull request".
on:
  pull_request_target:
    types: [opened, synchronize, reopened, ready_for_review]

permissions:
  contents: read

concurrency:
  group: stagefence-\${{ github.event.pull_request.number }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

env:
  STAGEFENCE_SOURCE: ${sourceValue(source)}
  NUMBER: \${{ github.event.pull_request.number }}
  BASE: refs/remotes/origin/\${{ github.event.pull_request.base.ref }}
  HEAD: \${{ github.event.pull_request.head.sha }}
  GH_TOKEN: \${{ github.token }}

jobs:
  review:
    # A review costs money, so strangers do not start one.
    if: >-
      !github.event.pull_request.draft &&
      contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.pull_request.author_association)
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: write
    steps:
      ${CHECK_OUT_BASE}
      - name: Install, from the base branch
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --quiet --yes bubblewrap
          sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0
          ${INSTALL}
          npm install --global @anthropic-ai/claude-code
          # The sandbox has no network, so what the tests need is installed here.
          if [ -f package-lock.json ]; then npm ci; fi
          stagefence sandbox --stage review -- true
      ${CHECK_OUT_BRANCH}
      - name: Review
        env:
          ANTHROPIC_API_KEY: \${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          stagefence run --stage review --policy-ref "$BASE" --enforce --sandbox --verify -- \\
            claude -p "Review pull request $NUMBER. Run the tests that bear on it. Post your review with gh pr review --comment."
      - name: Summarise
        if: \${{ !cancelled() }}
        run: |
          git checkout --quiet --force --detach "$BASE"
          stagefence report | sed 's/^/    /' >> "$GITHUB_STEP_SUMMARY"

  policy:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      ${CHECK_OUT_BASE}
      - name: Install, from the base branch
        run: |
          ${INSTALL}
      ${CHECK_OUT_BRANCH}
      - name: Test the policy, and fail if it is looser
        run: |
          if [ -e .claude/stagefence.json ]; then stagefence test; fi
          stagefence diff "$(git merge-base "$BASE" HEAD)" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
`;
}
