import { chooseSteps, runScript } from "../../scripts/script.ts";
import { recordCauses } from "./causes.ts";
import { recordCollations } from "./collations.ts";
import { FINDINGS_RECORDINGS } from "./findings.ts";
import {
  recordCompression,
  recordGtidKinds,
  recordManyTables,
  recordMarkup,
  recordOrdinaryFiles,
  recordStatementFormats,
  recordTwoPhaseAlter,
} from "./formats.ts";
import { recordIncident } from "./incident.ts";
import { recordPitfalls } from "./pitfalls.ts";
import { recordGroupReplication, recordReplicas } from "./replicas.ts";
import { recordReorder } from "./reorder.ts";
import { recordSample } from "./sample/index.ts";
import { recordSearch } from "./search.ts";
import { recordConsecutiveLogs } from "./sets.ts";
import { recordOldTemporal, recordUnreadable } from "./unreadable.ts";

const RECORDINGS = {
  sample: recordSample,
  statements: recordStatementFormats,
  "two-phase-alter": recordTwoPhaseAlter,
  gtids: recordGtidKinds,
  files: recordOrdinaryFiles,
  compression: recordCompression,
  markup: recordMarkup,
  "many-tables": recordManyTables,
  pitfalls: recordPitfalls,
  search: recordSearch,
  causes: recordCauses,
  collations: recordCollations,
  incident: recordIncident,
  consecutive: recordConsecutiveLogs,
  replicas: recordReplicas,
  group: recordGroupReplication,
  reorder: recordReorder,
  unreadable: recordUnreadable,
  "old-temporal": recordOldTemporal,
  ...FINDINGS_RECORDINGS,
};

await runScript(async () => {
  for (const [name, record] of chooseSteps(RECORDINGS, process.argv.slice(2))) {
    console.log(`Recording ${name}`);
    await record();
  }
});
