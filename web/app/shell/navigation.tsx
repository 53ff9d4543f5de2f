import { Link } from "../address/link";
import { QUESTIONS, VIEW_NAMES, type ViewName } from "./views";

/** The user's questions, and under the current one its views. */
export function Navigation({ current }: { current: ViewName }) {
  const asked = QUESTIONS.find(({ views }) => views.includes(current));
  return (
    <>
      <nav class="tabs" aria-label="Questions">
        {QUESTIONS.map(({ title, short, views: [view] }) => (
          <Link
            key={view}
            to={{ view, transaction: null }}
            aria-current={title === asked?.title || undefined}
          >
            <span class="when-wide">{title}</span>
            <span class="when-narrow">{short}</span>
          </Link>
        ))}
      </nav>
      <nav class="view-tabs" aria-label="Views">
        {asked?.views.map((view) => (
          <Link
            key={view}
            to={{ view, transaction: null }}
            aria-current={view === current ? "page" : undefined}
          >
            {VIEW_NAMES[view]}
          </Link>
        ))}
      </nav>
    </>
  );
}
