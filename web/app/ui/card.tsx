import type { ComponentChildren } from "preact";

const SOURCES = {
  read: { name: "From the log", meaning: "Read from the log, with no assumptions." },
  estimated: { name: "Estimated", meaning: "Inferred from the log, which does not record it." },
  modelled: { name: "Modelled", meaning: "Simulated from the log, under the stated assumptions." },
  measured: { name: "Measured", meaning: "Measured in this browser." },
};

export type Source = keyof typeof SOURCES;

export function SourceBadge({ source }: { source: Source }) {
  return (
    <span class={`source ${source}`} title={SOURCES[source].meaning}>
      {SOURCES[source].name}
    </span>
  );
}

interface CardProps {
  title: string;
  /** Where the card's figures come from. A card of controls has none. */
  source?: Source;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, source, actions, children }: CardProps) {
  return (
    <section class="card stack" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {source && <SourceBadge source={source} />}
        {actions && <div class="card-actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

/** A model's answer in one sentence. */
export function Verdict({ children }: { children: ComponentChildren }) {
  return <p class="verdict">{children}</p>;
}

export function Assumptions({ items }: { items: readonly string[] }) {
  return (
    <div class="assumptions">
      <h3>Assumptions</h3>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
