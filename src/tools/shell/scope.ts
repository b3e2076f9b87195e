/** What is known about the shell at one point of a command. */
export interface Scope {
  /** Every folder that it may be in. Empty when only running it would tell. */
  directories: string[];
  /** The variables whose value is certain. */
  variables: ReadonlyMap<string, string>;
}

/** The shell after a command, by how that command ended. */
export interface Outcome {
  succeeded: Scope;
  failed: Scope;
}

const MAX_DIRECTORIES = 8;

export function always(scope: Scope): Outcome {
  return { succeeded: scope, failed: scope };
}

/** What holds whichever of two ways was taken. */
export function either(one: Scope, other: Scope): Scope {
  if (one === other) return one;
  const directories = [...new Set([...one.directories, ...other.directories])];
  const known = one.directories.length > 0 && other.directories.length > 0 && directories.length <= MAX_DIRECTORIES;
  return {
    directories: known ? directories : [],
    variables: new Map([...one.variables].filter(([name, value]) => other.variables.get(name) === value)),
  };
}

export function afterwards({ succeeded, failed }: Outcome): Scope {
  return either(succeeded, failed);
}

/** Without a value, the variable is no longer known. */
export function withVariable(scope: Scope, name: string, value?: string): Scope {
  const variables = new Map(scope.variables);
  if (value === undefined) variables.delete(name);
  else variables.set(name, value);
  return { ...scope, variables };
}

const HARMLESS_NAMES =
  /^(CI|NODE_ENV|LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CLICOLOR|RUST_BACKTRACE|RUST_LOG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE|GOOS|GOARCH|CGO_ENABLED)$/;

/** Whether a program can be given this variable without becoming another program. */
export function isHarmlessSetting(name: string, value: string | undefined): boolean {
  return HARMLESS_NAMES.test(name) && value !== undefined && /^[\w.,:=@+-]*$/.test(value);
}

/** Whether a name is a script's own, and so not one that the environment passes on to programs. */
export function isScriptVariable(name: string): boolean {
  return /^([a-z][a-zA-Z0-9_]*|[A-Z]|FILES?|DIR)$/.test(name) && !/_proxy$|^(npm|pnpm|yarn)_|^histchars$/.test(name);
}
