import { Store } from "../address/store";

export type Theme = "light" | "dark";

export const theme = new Store<Theme>("light");

export function setTheme(next: Theme): void {
  document.documentElement.dataset.theme = next;
  theme.set(next);
}

export function followSystemTheme(): void {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const follow = () => {
    setTheme(dark.matches ? "dark" : "light");
  };
  dark.addEventListener("change", follow);
  follow();
}
