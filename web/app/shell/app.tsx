import { useLayoutEffect } from "preact/hooks";
import { useStore } from "../address/store";
import { OpenedContext } from "../opening/opened";
import { Outcome } from "../opening/outcome";
import { Pickers } from "../opening/pickers";
import { ReadingView } from "../opening/reading";
import { type Session, session } from "../opening/state";
import { Welcome } from "../opening/welcome";
import { openDialogs } from "../ui/dialog";
import { ErrorNotice } from "../ui/notice";
import { afterTurns } from "../ui/turns";
import { AddressGuard } from "./address-guard";
import { Header } from "./header";
import { FilelessWorkspace, Workspace } from "./workspace";

function Screen({ current }: { current: Session }) {
  switch (current.state) {
    case "idle":
      return <Welcome />;
    case "reading":
      return <ReadingView {...current} />;
    case "done":
      return current.opened.files.length > 0 ? (
        <AddressGuard>
          <Workspace />
        </AddressGuard>
      ) : (
        <FilelessWorkspace />
      );
    case "failed":
      return (
        <Welcome>
          <section class="stack failure">
            <h2>Could not open {current.title}</h2>
            <ErrorNotice error={current.error} />
          </section>
        </Welcome>
      );
  }
}

export function App() {
  const current = useStore(session);
  const hasDialog = useStore(openDialogs).length > 0;
  const opened = current.state === "done" ? current.opened : null;

  // A parent's layout effect follows its children's, so "done" is set with the whole view drawn.
  useLayoutEffect(() => {
    const { dataset } = document.documentElement;
    const fileless = opened?.files.length === 0;
    if (opened && !fileless) dataset.rows = String(opened.whole.rows);
    else delete dataset.rows;
    const tell = () => (dataset.state = fileless ? "idle" : current.state);
    return opened ? afterTurns(tell) : void tell();
  }, [current.state, opened]);

  return (
    <OpenedContext.Provider value={opened}>
      <Pickers />
      <Header opened={opened} />
      <Screen current={current} />
      {!hasDialog && <Outcome />}
    </OpenedContext.Provider>
  );
}
