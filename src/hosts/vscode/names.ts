// These also stand in package.json.
export const CHAT_VIEW = 'redline.chat';
export const CHAT_TAB = 'redline.tab';
export const DIFF_SCHEME = 'redline-diff';
