import fs from 'node:fs';
import path from 'node:path';

/** Given a bare name, Windows would look in the working folder first, and run a program that a project brought along. */
export function programOnPath(name: string, env: NodeJS.ProcessEnv): string {
  const program = findProgram(name, searchFolders(env));
  if (!program) throw new Error(`${name} is not installed, or not on the PATH`);
  return program;
}

export function findProgram(name: string, folders: string[]): string | undefined {
  return folders
    .map((folder) => path.join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find(isRunnable);
}

export function bashOf(env: NodeJS.ProcessEnv): string {
  const program = process.platform === 'win32' ? findGitBash(env) : programOnPath('bash', env);
  if (!program) throw new Error('Git Bash is not installed. Use the PowerShell tool, or install Git for Windows.');
  return program;
}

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
  const folders = searchFolders(env);
  return (
    findProgram('pwsh', folders) ?? (process.platform === 'win32' ? findProgram('powershell', folders) : undefined)
  );
}

/** A relative entry would let a project supply the program. */
export function searchFolders(env: NodeJS.ProcessEnv): string[] {
  return (variable(env, 'PATH') ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
}

/** A copy of Windows' environment keeps whatever case each name had. */
function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[name] ?? Object.entries(env).find(([key]) => key.toLowerCase() === name.toLowerCase())?.[1];
}

function under(folder: string | undefined, name: string): string[] {
  return folder ? [path.join(folder, name)] : [];
}

function isRunnable(file: string): boolean {
  return isFile(file) && (process.platform === 'win32' || (fs.statSync(file).mode & 0o111) !== 0);
}

function isFile(file: string): boolean {
  // Unlike stat, this does not throw for a folder that may not be entered.
  return fs.existsSync(file) && fs.statSync(file).isFile();
}
