// These also stand in package.json.
export const CHAT_VIEW = 'redline.chat';
export const DIFF_SCHEME = 'redline-diff';
