/** A place in a text, which only moves forward. */
export class Cursor {
  protected at = 0;

  constructor(protected readonly source: string) {}

  /** Moves past what a sticky pattern matches here, and gives that. */
  protected take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.source)?.[0];
    this.at += text?.length ?? 0;
    return text;
  }

  /** The next character; empty at the end. */
  protected next(): string {
    return this.source.charAt(this.at++);
  }
}
