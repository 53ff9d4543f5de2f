import { existsSync } from "node:fs";
import { debianProgram } from "./programs.ts";

const macApp = (path: string) => [`/Applications/${path}`].find(existsSync);

/** Playwright's launch options for the machine's own Chromium, or the one that CHROMIUM names. */
export function chromiumOptions(): { executablePath: string; args: string[] } {
  const executablePath =
    process.env.CHROMIUM ??
    macApp("Google Chrome.app/Contents/MacOS/Google Chrome") ??
    debianProgram("chromium", "chromium", "chromium-browser", "google-chrome");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

/** Puppeteer's launch options for stock Firefox, or the one that FIREFOX names. */
export function firefoxOptions(): { browser: "firefox"; executablePath: string } {
  const executablePath =
    process.env.FIREFOX ??
    macApp("Firefox.app/Contents/MacOS/firefox") ??
    debianProgram("firefox-esr", "firefox", "firefox-esr");
  return { browser: "firefox", executablePath };
}
