import type { Paths } from '../../workspace/paths';
import type { Peek } from './analyse';
import { isReadOnly, type CommandFacts } from './facts';
import { Foresight, type Listing } from './foresight';
import { locate } from './locate';
import { walkCommand } from './walk';

const MAX_LISTINGS = 8;

/** What a listing prints now is what it will print only if the whole command is read-only, so only then does it count. */
export async function walkLookingAhead(
  text: string,
  directory: string,
  paths: Paths,
  peek?: Peek,
): Promise<CommandFacts> {
  const foresight = new Foresight();
  const blind = walkCommand(text, directory, paths, foresight);
  if (!peek) return blind;
  const run = async (listing: Listing): Promise<string | undefined> => {
    const ofListing = walkCommand(listing.text, listing.directory, paths);
    return onlyLists(ofListing, listing.directory, paths) ? peek(ofListing, listing.directory) : undefined;
  };
  let facts = blind;
  while (!isReadOnly(facts) && !mayDrift(facts) && (await foresight.learn(run, MAX_LISTINGS))) {
    facts = walkCommand(text, directory, paths, foresight);
  }
  return isReadOnly(facts) && !mayDrift(facts) ? facts : blind;
}

/** Nobody has been asked yet, so it may show nothing but names in the workspace. */
function onlyLists(facts: CommandFacts, directory: string, paths: Paths): boolean {
  const shown = facts.parts.flatMap((part) => [...part.reads, ...part.readsTrees, ...part.showsFromGit]);
  const places = [locate(directory, '/'), ...facts.parts.flatMap((part) => part.lists)];
  return isReadOnly(facts) && shown.length === 0 && places.every(({ real }) => paths.inWorkspace(real));
}

/** It changes files, lets time pass, or sets the locale, by which names are sorted and matched. */
function mayDrift({ text, parts }: CommandFacts): boolean {
  return (
    /\b(while|until)\s/.test(text) ||
    parts.some(
      ({ effect, spellings }) =>
        effect === 'files' || effect === 'writes' || spellings.some((each) => /^sleep |\b(LANG|LC_)\w*=/.test(each)),
    )
  );
}
