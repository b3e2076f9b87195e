import path from 'node:path';
import { isInside, isUntitled, withSlashes } from '../../workspace/paths';
import type { Policy } from './policy';

const SECRET_NAME = anyOf(`
  \\.env(\\..+)? .+\\.env \\.dev\\.vars .+\\.(pem|key|p12|pfx|jks|keystore|ppk) id_(rsa|dsa|ecdsa|ed25519)(_[^.]+)?
  [._]netrc \\.pgpass \\.pypirc \\.git-credentials \\.credentials\\.json \\.claude\\.json`);
const SAMPLE_NAME = /(^|\.)(example|sample|template|dist)(\.env)?$/i;
const SECRET_PATH =
  /\/(\.ssh\/[^/]+(?<!\.pub)|\.gnupg\/.+|\.aws\/credentials|\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml)$|^\/proc\/.+\/environ$/i;

const PROTECTED_FOLDER =
  /(^|\/)\.(git|config\/(git|fish)|vscode|idea|husky|cargo|devcontainer|yarn|mvn|claude|redline|ssh)(\/|$)/i;
const PROTECTED_NAME = anyOf(`
  \\.git(config|modules) \\.bash(rc|_profile|_login|_aliases|_logout) \\.z(shrc|profile|shenv|login|logout) \\.profile
  \\.envrc \\.npmrc \\.yarnrc(\\.yml)? \\.pnp\\.(cjs|loader\\.mjs) \\.pnpmfile\\.cjs \\.?bunfig\\.toml
  \\.bazel(rc|version|iskrc) \\.pre-commit-config\\.yaml \\.?lefthook\\.ya?ml (gradle|maven)-wrapper\\.properties
  \\.devcontainer\\.json \\.ripgreprc pyrightconfig\\.json \\.mcp\\.json \\.claude\\.json .+\\.code-workspace`);

function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join('|')})$`, 'is');
}

export function isSecret(file: string): boolean {
  const name = path.basename(file);
  return (SECRET_NAME.test(name) && !SAMPLE_NAME.test(name)) || SECRET_PATH.test(withSlashes(file));
}

export function workingFolders({ paths, directories }: Policy): string[] {
  return [...paths.roots, ...directories];
}

export function inWorkspace(file: string, policy: Policy): boolean {
  return isUntitled(file) || workingFolders(policy).some((folder) => isInside(folder, file));
}

export function isNote(file: string, { noteFolders }: Policy): boolean {
  return file.endsWith('.md') && noteFolders.some((folder) => isInside(folder, file));
}

/** Whether changing the file could change what runs on the machine, or what Redline may do. */
export function isProtected(file: string, { paths, configuration }: Policy): boolean {
  if (configuration.some((place) => isInside(place, file))) return true;
  // A project may itself lie under such a folder, as a worktree does.
  const root = paths.roots.find((each) => isInside(each, file));
  const relative = withSlashes(root ? path.relative(root, file) : file).replace(/^\.claude\/worktrees\/[^/]+\//, '');
  return PROTECTED_FOLDER.test(relative) || PROTECTED_NAME.test(path.basename(file));
}

/** The root, a folder right under it, the home folder, a working folder, or a folder that holds one of these. */
export function isCritical(file: string, policy: Policy): boolean {
  const parent = path.dirname(file);
  if (parent === path.dirname(parent)) return true;
  return [policy.paths.home, ...workingFolders(policy)].some((folder) => isInside(file, folder));
}
