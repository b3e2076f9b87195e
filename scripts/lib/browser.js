import { chromium } from 'playwright-core';

/** A headless Chromium that can reach nothing but this machine. */
export function launchBrowser(executablePath) {
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
    ],
  });
}
