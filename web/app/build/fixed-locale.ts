import type { Plugin } from "vite";

/** uPlot throws as it loads if the browser's language is no valid tag, such as "C". The page formats its own numbers. */
export function fixedLocale(): Plugin {
  return {
    name: "fixed-locale",
    transform: (code, id) => (/uPlot.*\.js$/.test(id) ? code.replace("nav.language", '"en-US"') : null),
  };
}
