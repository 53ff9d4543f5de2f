//! Writes the registry as TypeScript into the folder that is its argument.

use std::collections::BTreeMap;
use std::path::PathBuf;

use binlogscope_engine::registry::{self, Visitor};
use binlogscope_export::CellOutcome;
use binlogscope_log::{Bound, Flag, Request, SchemaTime, XaState, limits::MAX_WORKERS};
use binlogscope_reports::preview::Preview;
use binlogscope_reports::recovery::{FileEnding, GapCause};
use binlogscope_reports::replication::{CdcReader, HazardEffect};
use binlogscope_text::{Failure, Labelled};
use serde::Serialize;
use serde_json::{Map, Value, json};
use ts_rs::{Config, TS, TypeVisitor};

#[derive(Default)]
struct Generator {
    config: Config,
    /// By its name in TypeScript, each type's name in Rust and its declaration.
    types: BTreeMap<String, (&'static str, String)>,
    requests: String,
    bounds: Map<String, Value>,
}

impl TypeVisitor for Generator {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        if T::output_path().is_none() {
            return;
        }
        let (name, rust_name) = (T::ident(&self.config), std::any::type_name::<T>());
        if let Some((known, _)) = self.types.get(&name) {
            let plain = |name: &'static str| name.split('<').next();
            assert_eq!(plain(known), plain(rust_name), "two types would be called {name}");
            return;
        }
        let declaration = T::decl(&self.config);
        let (head, body) = declaration.trim_end_matches(';').split_once(" = ").unwrap();
        let mut body = body.to_owned();
        // The engine has a default for these fields, or names the one that is missing.
        if ["Request", "Settings", "Options"].iter().any(|suffix| name.ends_with(suffix)) {
            body = format!("Partial<{body}>");
        }
        let text = format!("{}export {head} = {body};\n", T::docs().unwrap_or_default());
        self.types
            .insert(name, (rust_name, text.lines().map(|line| format!("{}\n", line.trim_end())).collect()));
        T::visit_dependencies(self);
    }
}

impl Visitor for Generator {
    fn request<Input: Request + Default + TS + 'static, Output: TS + 'static>(&mut self, name: &str) {
        self.visit::<Input>();
        self.visit::<Output>();
        let (input, output) = (Input::name(&self.config), Output::name(&self.config));
        self.requests += &format!("  {name}: {{ input: {input}; output: {output} }};\n");
        let range = |Bound(field, _, range)| {
            (
                field.trim_start_matches("settings.").to_owned(),
                json!({ "min": range.start(), "max": range.end() }),
            )
        };
        self.bounds.insert(name.into(), Input::default().bounds().into_iter().map(range).collect());
    }
}

fn labels<T: Labelled + Serialize>() -> Value {
    T::LABELS.iter().filter_map(|(value, label)| Some((json!(value).as_str()?.to_owned(), *label))).collect()
}

fn main() -> std::io::Result<()> {
    let mut all = Generator { config: Config::new().with_large_int("number"), ..Generator::default() };
    registry::visit(&mut all);
    all.visit::<(Failure, Preview, SchemaTime)>();
    let Generator { types, requests, bounds, .. } = all;
    // A type that is called an input is between the package and the engine, and not public.
    let (internal, public): (BTreeMap<_, _>, _) =
        types.into_iter().partition(|(name, _)| name.ends_with("Input"));
    let names = public.keys().cloned().collect::<Vec<_>>().join(", ");
    let [internal, public] =
        [internal, public].map(|types| types.into_values().map(|(_, text)| text).collect::<String>());
    let labels = json!({
        "Trait": labels::<Flag>(),
        "CellOutcome": labels::<CellOutcome>(),
        "XaState": labels::<XaState>(),
        "FileEnding": labels::<FileEnding>(),
        "CdcReader": labels::<CdcReader>(),
        "HazardEffect": labels::<HazardEffect>(),
        "GapCause": labels::<GapCause>(),
    });
    let registry = format!(
        "import type {{ {names} }} from \"./types.ts\";\n{internal}export interface Requests {{\n{requests}}}\n\
         export const BOUNDS = {:#};\nexport const LABELS = {labels:#};\nexport const MAX_WORKERS = {MAX_WORKERS};\n",
        Value::from(bounds)
    );
    let folder = PathBuf::from(std::env::args_os().nth(1).unwrap_or_default());
    std::fs::create_dir_all(&folder)?;
    std::fs::write(folder.join("types.ts"), public)?;
    std::fs::write(folder.join("registry.ts"), registry)
}
