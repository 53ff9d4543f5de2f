import type { AnchorHTMLAttributes, ComponentChildren } from "preact";
import { type Changes, changeFragment } from "./fragment";
import { useAddress } from "./navigation";

interface LinkProps extends Pick<AnchorHTMLAttributes, "class" | "title" | "aria-label" | "aria-current"> {
  to: Changes;
  children: ComponentChildren;
}

/** A link to the current address with some names changed. */
export function Link({ to, ...attributes }: LinkProps) {
  return <a href={changeFragment(useAddress(), to)} {...attributes} />;
}
