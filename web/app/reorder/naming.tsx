import { TransactionLink, transactionName } from "../transactions/link";
import type { Workload } from "./runs";

/** Only a log's transactions have details to link to; a trace has its own numbers. */
export function txnName(workload: Workload, txn: number): string {
  return workload.kind === "log" ? transactionName(txn) : `txn ${String(txn)}`;
}

export function Txn({ workload, txn }: { workload: Workload; txn: number }) {
  return workload.kind === "log" ? <TransactionLink id={txn} /> : <>{txnName(workload, txn)}</>;
}
