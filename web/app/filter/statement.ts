/** A statement can hold row values, so the address has only a token for it, which means nothing elsewhere. */

const texts = new Map<string, string>();

export function tokenOf(text: string): string {
  const known = [...texts].find(([, other]) => other === text)?.[0];
  const token = known ?? String(crypto.getRandomValues(new Uint32Array(1))[0]);
  texts.set(token, text);
  return token;
}

/** What stands in for the text of a link from elsewhere. It matches nothing, where no condition would match more. */
const LOST_STATEMENT = "(not in the link: type it again)";

export function statementOf(token: string): string {
  return texts.get(token) ?? LOST_STATEMENT;
}
