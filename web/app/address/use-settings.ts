import { navigate, useAddress } from "./navigation";
import { type Schema, type Values, readSettings, settingChanges } from "./settings";

export type Update<S extends Schema> = (values: Partial<Values<S>>) => void;

/** Settings that live in the fragment as `prefix.name`. */
export function useSettings<S extends Schema>(prefix: string, schema: S): [Values<S>, Update<S>] {
  const values = readSettings(useAddress(), prefix, schema);
  const update: Update<S> = (changed) => {
    navigate(settingChanges(prefix, schema, changed));
  };
  return [values, update];
}
