// The build writes these files into dist/, which is then a plugin and a marketplace that offers it.
import { description, license, name, version } from "../../../../package.json";
import { MARK, REGISTERED } from "../../setup/hooks-shape";
import { hooksFor } from "./registration";
import { SERVER } from "./resident";
import { SKILL_FILE, STAGE_SKILL } from "./stage-skill";

const ROOT = "${CLAUDE_PLUGIN_ROOT}";

export function pluginFiles(): Record<string, string> {
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const { variable, byPlugin } = REGISTERED;
  const command = `${MARK} unset NODE_EXTRA_CA_CERTS NODE_OPTIONS; ${variable}=${byPlugin} node "${ROOT}/hook.cjs" || exit 2`;
  const server = { command: "node", args: [`${ROOT}/serve.cjs`], env: { NODE_OPTIONS: "", [variable]: byPlugin } };
  const owner = { name };
  return {
    [SKILL_FILE]: STAGE_SKILL,
    ".claude-plugin/marketplace.json": json({
      name,
      description,
      owner,
      plugins: [{ name, description, source: "./" }],
    }),
    ".claude-plugin/plugin.json": json({
      name,
      version,
      description,
      license,
      author: owner,
      mcpServers: { [SERVER]: server },
      hooks: hooksFor(command, "enforce", `plugin:${name}:${SERVER}`),
    }),
  };
}
