import { useId, useLayoutEffect, useState } from "preact/hooks";

interface AskFormProps {
  label: string;
  placeholder: string;
  action: string;
  value: string;
  onSubmit: (text: string) => void;
}

/** A text area, because a GTID set is pasted with its line breaks. Enter submits all the same. */
export function AskForm({ label, placeholder, action, value, onSubmit }: AskFormProps) {
  const id = useId();
  const [draft, setDraft] = useState(value);
  useLayoutEffect(() => setDraft(value), [value]);
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit(draft.trim());
  };
  return (
    <form class="fields" onSubmit={submit}>
      <div class="field" style={{ flex: "1 1 14rem" }}>
        <label for={id}>{label}</label>
        <textarea
          id={id}
          rows={Math.min(6, draft.split("\n").length)}
          value={draft}
          placeholder={placeholder}
          spellcheck={false}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (event.key === "Enter" && !event.shiftKey) submit(event);
          }}
        />
      </div>
      <button type="submit">{action}</button>
    </form>
  );
}
