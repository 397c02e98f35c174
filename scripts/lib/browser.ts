import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const ELSEWHERE = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

export function findBrowser(): string | undefined {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  return process.env.CHROMIUM || [...onPath, ...ELSEWHERE].find((path) => existsSync(path));
}

export function installBrowser(): void {
  console.error("The dashboard's test needs Chromium. Installing it with apt-get...");
  const asRoot = process.getuid?.() === 0 ? "" : "sudo -n ";
  const apt = `${asRoot}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  spawnSync(`${apt} update && ${apt} install -y --no-install-recommends chromium fonts-dejavu-core`, {
    shell: true,
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (findBrowser()) return;
  console.error("Install Chromium or Chrome, or set CHROMIUM to its path, and run this again.");
  process.exit(1);
}
