/** Why a call did nothing, or only part of its work. */
export class PatchcueError extends Error {
  override readonly name = "PatchcueError";

  constructor(
    /** `files` for a bad or missing file, `unknown` for a name that nothing has. */
    readonly kind: "files" | "unknown" | "refused" | "invalid",
    message: string,
  ) {
    super(message);
  }
}
