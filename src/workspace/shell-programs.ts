import fs from 'node:fs';
import path from 'node:path';

/** Git for Windows' own. The `bash.exe` on the PATH is usually WSL's, which sees other files and programs. */
export function findGitBash(env: NodeJS.ProcessEnv): string | undefined {
  const withGit = searchFolders(env).filter((folder) => isFile(path.join(folder, 'git.exe')));
  const installations = [
    // git.exe lies in cmd, bin or mingw64/bin.
    ...withGit.flatMap((folder) => [path.join(folder, '..'), path.join(folder, '../..')]),
    ...under(variable(env, 'ProgramFiles'), 'Git'),
    ...under(variable(env, 'LocalAppData'), 'Programs/Git'),
  ];
  const chosen = variable(env, 'CLAUDE_CODE_GIT_BASH_PATH') ?? [];
  return [chosen, installations.map((folder) => path.join(folder, 'bin/bash.exe'))].flat().find(isFile);
}

/** PowerShell 7 before the one that comes with Windows. */
export function findPowerShell(env: NodeJS.ProcessEnv): string | undefined {
  const names = process.platform === 'win32' ? ['pwsh.exe', 'powershell.exe'] : ['pwsh'];
  return names.flatMap((name) => searchFolders(env).map((folder) => path.join(folder, name))).find(isFile);
}

/** A relative entry would let a project supply the program. */
function searchFolders(env: NodeJS.ProcessEnv): string[] {
  return (variable(env, 'PATH') ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** A copy of Windows' environment keeps whatever case each name had. */
function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

function under(folder: string | undefined, name: string): string[] {
  return folder ? [path.join(folder, name)] : [];
}

function isFile(file: string): boolean {
  // Unlike stat, this does not throw for a folder that may not be entered.
  return fs.existsSync(file) && fs.statSync(file).isFile();
}
