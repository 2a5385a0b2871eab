export async function buildCli() {
  return [];
}
