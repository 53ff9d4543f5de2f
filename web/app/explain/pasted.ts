import { Store } from "../address/store";

/** An error can quote a row's values, so it stays out of the address. */
export const pasted = new Store("");
