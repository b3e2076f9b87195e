import type { Attachment } from '../../protocol/attachments';

/** Picks, of what the editor shows, the files that may go with a message unasked. */
export class AmbientFilter {
  /** Of the files shown last. Asking git at each move of the cursor would be slow. */
  private verdicts = new Map<string, Promise<boolean>>();

  constructor(private readonly mayAttach: (path: string) => Promise<boolean>) {}

  /** Gives nothing if a later call has overtaken this one. */
  async allowed(attachments: Attachment[]): Promise<Attachment[] | undefined> {
    const known = this.verdicts;
    const verdicts = (this.verdicts = new Map<string, Promise<boolean>>());
    // A file's text is judged afresh each time, since it may have been git-ignored a moment ago.
    for (const attachment of attachments) if (attachment.kind === 'selection') known.delete(attachment.path);
    const verdictOn = (path: string): Promise<boolean> => {
      const verdict = verdicts.get(path) ?? known.get(path) ?? this.mayAttach(path);
      verdicts.set(path, verdict);
      return verdict;
    };
    const allowed = await Promise.all(
      attachments.map(async (attachment): Promise<Attachment[]> => {
        if ('label' in attachment) return [attachment];
        const shown = attachment.kind === 'tabs' ? attachment.paths : [attachment.path];
        const passed = await Promise.all(shown.map(verdictOn));
        const paths = shown.filter((_, index) => passed[index]);
        return paths.length === 0 ? [] : [attachment.kind === 'tabs' ? { ...attachment, paths } : attachment];
      }),
    );
    return verdicts === this.verdicts ? allowed.flat() : undefined;
  }
}
