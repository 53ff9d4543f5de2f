import type { RepairRequest } from "binlogscope";
import type { Changes } from "../address/fragment";
import { navigate, useAddress } from "../address/navigation";
import { Store, useStore } from "../address/store";

export const COLUMN_CHOICES = {
  keep: "Restore, but keep later values",
  additive: "Additive: take out the difference",
  overwrite: "Restore, also over later values",
  leave: "Leave as it is",
};
export type ColumnChoice = keyof typeof COLUMN_CHOICES;

export const ROW_CHOICES = {
  usual: "As its columns",
  overwrite: "Restore over later values",
  leave: "Leave as it is",
};
export type RowChoice = keyof typeof ROW_CHOICES;

const LISTS = ["additive", "overwrite", "leave"] as const;

/** A row's name holds its key, so these stay out of the address. They belong to one mistake. */
const rowChoices = new Store({ mistake: "", rows: new Map<string, RowChoice>() });

export const NO_CHOICES: Changes = Object.fromEntries(LISTS.map((list) => [`repair.${list}`, null]));

export function forgetRowChoices(): void {
  rowChoices.set({ mistake: "", rows: new Map() });
}

export interface Choices {
  request: RepairRequest;
  ofColumn: (name: string) => ColumnChoice;
  ofRow: (name: string) => RowChoice;
  chooseColumn: (name: string, choice: ColumnChoice) => void;
  chooseRow: (name: string, choice: RowChoice) => void;
  /** Absent while nothing is chosen. */
  clear?: () => void;
}

/** Adds the user's choices to a request that names the mistake. */
export function useChoices(request: RepairRequest): Choices {
  const address = useAddress();
  const mistake = JSON.stringify(request);
  const stored = useStore(rowChoices);
  const rows = stored.mistake === mistake ? stored.rows : new Map<string, RowChoice>();
  const columns = (list: string) => address.getAll(`repair.${list}`);
  const rowsWith = (choice: RowChoice) => [...rows].filter(([, own]) => own === choice).map(([name]) => name);
  const chosen = {
    additive: columns("additive"),
    overwrite: columns("overwrite"),
    leave: columns("leave"),
    overwriteRows: rowsWith("overwrite"),
    leaveRows: rowsWith("leave"),
  };
  const clear = () => {
    forgetRowChoices();
    navigate(NO_CHOICES);
  };
  return {
    request: { ...request, ...chosen },
    ofColumn: (name) => LISTS.find((list) => chosen[list].includes(name)) ?? "keep",
    ofRow: (name) => rows.get(name) ?? "usual",
    chooseColumn(name, choice) {
      const changed = (list: (typeof LISTS)[number]) =>
        chosen[list].filter((other) => other !== name).concat(list === choice ? [name] : []);
      navigate(Object.fromEntries(LISTS.map((list) => [`repair.${list}`, changed(list)])));
    },
    chooseRow: (name, choice) => rowChoices.set({ mistake, rows: new Map(rows).set(name, choice) }),
    clear: Object.values(chosen).some((names) => names.length > 0) ? clear : undefined,
  };
}
