export async function buildLibrary() {
  return [];
}
