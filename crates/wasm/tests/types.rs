//! Keeps the package's TypeScript types equal to the Rust ones. `UPDATE_TYPES=1 cargo test` rewrites them.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::BTreeMap;

use binlogscope_analyze as analyze;
use binlogscope_analyze::recovery;
use binlogscope_analyze::replication::{ReplicationReport, ReplicationRequest};
use binlogscope_export as export;
use binlogscope_simulate::replication as models;
use ts_rs::{Config, TS, TypeVisitor};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../web/engine/types.ts");

/// Types by name, with all that they refer to.
struct Declarations(Config, BTreeMap<String, (&'static str, String)>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let (name, rust_name) = (T::ident(&self.0), std::any::type_name::<T>());
        if let Some((known, _)) = self.1.get(&name) {
            assert_eq!(*known, rust_name, "two types would be called {name}");
            return;
        }
        let declaration = T::decl(&self.0);
        let (head, body) = declaration.trim_end_matches(';').split_once(" = ").unwrap();
        let mut body = body.to_owned();
        // The engine has a default for every field of these.
        if ["Request", "Settings", "Options"].iter().any(|suffix| name.ends_with(suffix)) {
            body = format!("Partial<{body}>");
        }
        let text = format!("{}export {head} = {body};\n", T::docs().unwrap_or_default());
        self.1.insert(name, (rust_name, text.lines().map(|line| format!("{}\n", line.trim_end())).collect()));
        T::visit_dependencies(self);
        T::visit_generics(self);
    }
}

#[test]
fn typescript_types_are_current() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    macro_rules! declare {
        ($($root:ty),* $(,)?) => { $(all.visit::<$root>();)* };
    }
    declare!(analyze::Failure, analyze::Preview, analyze::Profile, analyze::Summary);
    declare!(analyze::TimelineRequest, analyze::SizesRequest, analyze::DdlRequest, analyze::DdlPage);
    declare!(analyze::ListRequest, analyze::TransactionPage, analyze::LocateRequest, analyze::Located);
    declare!(analyze::EventsRequest, analyze::EventPage, analyze::EventRequest, analyze::EventDetail);
    declare!(export::RowPageRequest, export::RowPage, export::SearchRequest, export::SearchResult);
    declare!(export::ExportRequest, export::ExportReport);
    declare!(analyze::reorder::ReorderRequest, analyze::reorder::ReorderReport);
    declare!(ReplicationRequest<models::GroupSettings>, ReplicationReport<models::GroupResult>);
    declare!(models::ParallelSettings, models::ParallelResult, models::BatchSettings, models::BatchedResult);
    declare!(
        models::PayloadSettings,
        models::PayloadResult,
        models::PipelineSettings,
        models::PipelineResult
    );
    declare!(analyze::replication::LagRequest, models::Trend);
    declare!(
        recovery::FileEnds,
        recovery::XaRequest,
        recovery::XaReport,
        recovery::GtidGapsRequest,
        recovery::GtidGaps
    );
    declare!(
        recovery::EngineRequest,
        recovery::EngineComparison,
        recovery::RestoreRequest,
        recovery::RestorePoint
    );

    let declarations: Vec<String> = all.1.into_values().map(|(_, text)| text).collect();
    let text = format!(
        "// Generated from the Rust types by crates/wasm/tests/types.rs.\n\n{}",
        declarations.join("\n")
    );
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(PATH, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(PATH).unwrap() == text,
        "run UPDATE_TYPES=1 cargo test --workspace --test types"
    );
}
