/** The body cannot close its own tag, so text from a file cannot pass for Redline's or the user's words. */
export function tagged(tag: string, body: string, attributes: Record<string, string | undefined> = {}): string {
  const named = Object.entries(attributes).map(([name, value]) => (value ? ` ${name}=${JSON.stringify(value)}` : ''));
  return `<${tag}${named.join('')}>\n${body.replaceAll(`</${tag}`, `<\\/${tag}`)}\n</${tag}>`;
}

export function reminder(body: string): string {
  return tagged('system-reminder', body);
}
