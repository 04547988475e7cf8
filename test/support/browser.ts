import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 360, height: 740 };

export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
  return chromium.launch({ executablePath });
}

export const overflowOf = (page) => page.evaluate('document.documentElement.scrollWidth - innerWidth');
