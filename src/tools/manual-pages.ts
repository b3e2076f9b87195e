/** docs/*.md by name, as JSON. The build puts it here. */
declare const REDLINE_MANUAL: string;

export const PAGES = new Map(Object.entries(JSON.parse(REDLINE_MANUAL) as Record<string, string>));
