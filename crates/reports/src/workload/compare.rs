//! What grew from one log, or one stretch of it, to another.

use binlogscope_log::{Filter, Log, Request, Selection};
use binlogscope_text::ranking::sort_falling;
use binlogscope_text::{format_bytes, format_decimal, format_duration};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

const SECOND: u64 = 1_000_000;
/// Many logs time commits in whole seconds, so shorter spans do not give rates that can be compared.
const SHORTEST_SPAN: u64 = 10 * SECOND;
const SIZE_CLASSES: [u64; 5] = [1 << 10, 16 << 10, 256 << 10, 4 << 20, 64 << 20];

/// A table, an operation, a statement or a class of sizes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
pub struct Amount {
    /// Empty, but for a table.
    pub schema: String,
    pub name: String,
    /// Rows for a table or an operation, and else statements or transactions.
    pub count: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Activity {
    pub span_micros: u64,
    pub tables: Vec<Amount>,
    pub operations: Vec<Amount>,
    pub statements: Vec<Amount>,
    /// Whether `statements` has every statement that changed something.
    pub has_all_statements: bool,
    pub sizes: Vec<Amount>,
}

/// The time that the filter chooses, as far as the log reaches.
pub(super) fn span(log: &Log, filter: &Filter, selection: &Selection) -> u64 {
    let by_position =
        filter.start_position.or(filter.stop_position).is_some() || filter.include_gtids.is_some();
    let all = Selection::of_range(0..log.len());
    let totals = log.index.totals(if by_position { selection } else { &all });
    let (Some(start), Some(end)) = (totals.start_time, totals.end_time) else { return 0 };
    end.min(filter.stop_time.unwrap_or(end)).saturating_sub(start.max(filter.start_time.unwrap_or(start)))
}

pub(super) fn sizes(log: &Log, selection: &Selection) -> Vec<Amount> {
    let names = SIZE_CLASSES.iter().map(|&most| format!("under {}", format_bytes(most)));
    let mut classes: Vec<_> =
        names.chain(["larger".into()]).map(|name| Amount { name, ..Amount::default() }).collect();
    let mut scan = log.index.uncompressed_bytes.scan();
    for bytes in selection.ids().map(|id| scan.get(id)) {
        let class = &mut classes[SIZE_CLASSES.partition_point(|&most| most <= bytes)];
        (class.count, class.bytes) = (class.count + 1, class.bytes + bytes);
    }
    classes
}

/// Each is the `activity` of a workload, from this log or from any other.
#[derive(Clone, Debug, Default, Deserialize, TS)]
pub struct CompareRequest {
    pub before: Activity,
    pub after: Activity,
}

impl Request for CompareRequest {}

#[derive(Clone, Copy, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub count: u64,
    pub bytes: u64,
    /// Null if the spans are too short for rates, as is the next.
    pub count_per_second: Option<f64>,
    pub bytes_per_second: Option<f64>,
}

#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Growth {
    pub schema: String,
    pub name: String,
    pub before: Figures,
    pub after: Figures,
    /// Whether it is known not to be there before.
    pub is_new: bool,
}

/// Each list has the greatest increase in bytes first.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub answer: String,
    /// Whether rates or totals are compared, and over which spans.
    pub basis: String,
    /// By table.
    pub growth: Vec<Growth>,
    pub operation_growth: Vec<Growth>,
    pub statement_growth: Vec<Growth>,
    pub size_growth: Vec<Growth>,
}

impl Figures {
    fn compared(self) -> f64 {
        self.bytes_per_second.unwrap_or(self.bytes as f64)
    }

    /// `1.5 KiB/s`, or a total.
    pub fn bytes_text(self) -> String {
        format_bytes(self.compared().round() as u64) + if self.bytes_per_second.is_some() { "/s" } else { "" }
    }
}

impl Growth {
    fn increase(&self) -> f64 {
        self.after.compared() - self.before.compared()
    }
}

/// `seconds` are the two spans, if they give rates.
fn growth(lists: [&[Amount]; 2], seconds: Option<[f64; 2]>, is_whole_before: bool) -> Vec<Growth> {
    let (mut both, mut places) = (Vec::<(_, [(u64, u64); 2])>::new(), FxHashMap::default());
    for (side, list) in lists.into_iter().enumerate() {
        for amount in list.iter().filter(|amount| amount.bytes > 0) {
            let name = (&amount.schema, &amount.name);
            let place = *places.entry(name).or_insert(both.len());
            both.extend((place == both.len()).then_some((name, Default::default())));
            both[place].1[side] = (amount.count, amount.bytes);
        }
    }
    let entries = both.into_iter().map(|((schema, name), sides)| {
        let [before, after] = [0, 1].map(|side| {
            let ((count, bytes), rate) =
                (sides[side], |total: u64| seconds.map(|it| total as f64 / it[side]));
            Figures { count, bytes, count_per_second: rate(count), bytes_per_second: rate(bytes) }
        });
        Growth {
            schema: schema.clone(),
            name: name.clone(),
            before,
            after,
            is_new: is_whole_before && before.bytes == 0,
        }
    });
    let mut all: Vec<_> = entries.collect();
    sort_falling(&mut all, |it| ((it.increase() * 1000.0) as i64).abs_diff(i64::MIN));
    all
}

fn answer(tables: &[Growth], sizes: &[Growth]) -> String {
    let total = |of: fn(&Growth) -> Figures| sizes.iter().map(|it| of(it).compared()).sum::<f64>();
    let (before, after) = (total(|it| it.before), total(|it| it.after));
    let whole = match before {
        0.0 => "The baseline has no transactions.".into(),
        _ => format!("This writes {} times as much as the baseline.", format_decimal(after / before)),
    };
    match tables.first().filter(|table| table.increase() > 0.0) {
        Some(Growth { schema, name, before, after, .. }) => {
            format!(
                "{whole} {schema}.{name} grew most, from {} to {}.",
                before.bytes_text(),
                after.bytes_text()
            )
        }
        None => format!("{whole} No table's rows grew."),
    }
}

pub fn compare(CompareRequest { before, after }: &CompareRequest) -> Comparison {
    let spans = [before.span_micros, after.span_micros];
    let seconds =
        spans.iter().any(|&span| span >= SHORTEST_SPAN).then(|| spans.map(|it| it.max(SECOND) as f64 / 1e6));
    let [old, new] = spans.map(|span| format_duration(span as f64));
    let basis = match seconds {
        Some(_) => format!("Rates of inflated bytes, over {old} of the baseline and {new} here."),
        None => format!(
            "Totals of inflated bytes, since {old} of the baseline and {new} here are too short for rates."
        ),
    };
    let tables = growth([&before.tables, &after.tables], seconds, true);
    let size_growth = growth([&before.sizes, &after.sizes], seconds, true);
    Comparison {
        answer: answer(&tables, &size_growth),
        basis,
        growth: tables,
        operation_growth: growth([&before.operations, &after.operations], seconds, true),
        statement_growth: growth([&before.statements, &after.statements], seconds, before.has_all_statements),
        size_growth,
    }
}

#[test]
fn a_short_burst_is_compared_by_its_rates_and_two_short_logs_by_their_totals() {
    let activity = |seconds, tables: &[(&str, u64)]| Activity {
        span_micros: seconds * SECOND,
        tables: tables
            .iter()
            .map(|&(name, bytes)| Amount { name: name.into(), bytes, ..Amount::default() })
            .collect(),
        ..Activity::default()
    };
    let order = |seconds| {
        let (before, after) = (
            activity(seconds, &[("busy", 900), ("quiet", 600)]),
            activity(3, &[("quiet", 300), ("new", 50)]),
        );
        compare(&CompareRequest { before, after })
            .growth
            .into_iter()
            .map(|it| (it.name, it.is_new))
            .collect::<Vec<_>>()
    };
    assert_eq!(order(60), [("quiet".into(), false), ("new".into(), true), ("busy".into(), false)]);
    assert_eq!(order(4), [("new".into(), true), ("quiet".into(), false), ("busy".into(), false)]);
}
