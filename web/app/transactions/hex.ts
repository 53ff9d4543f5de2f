const BYTES_PER_LINE = 16;

function printable(byte: string): string {
  const code = parseInt(byte, 16);
  return code >= 0x20 && code < 0x7f ? String.fromCharCode(code) : ".";
}

/** Lays out a string of hex digits as lines of offset, bytes and their ASCII. */
export function hexDump(hex: string): string {
  const bytes = hex.match(/../g) ?? [];
  const lines: string[] = [];
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
    const line = bytes.slice(start, start + BYTES_PER_LINE);
    const offset = start.toString(16).padStart(4, "0");
    lines.push(`${offset}  ${line.join(" ").padEnd(3 * BYTES_PER_LINE)} ${line.map(printable).join("")}`);
  }
  return lines.join("\n");
}
