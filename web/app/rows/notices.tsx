import { Notice } from "../ui/notice";

/** What an answer has not looked at, or may have wrong. */
export function Notices({ sentences }: { sentences: string[] }) {
  if (sentences.length === 0) return null;
  return (
    <div class="notices">
      {sentences.map((text) => (
        <Notice key={text} severity="info" title={<span class="plain">{text}</span>} />
      ))}
    </div>
  );
}
