//! Counts row changes by the values of some columns, as GROUP BY does.

mod task;

use binlogscope_decode::value::Certainty;
use binlogscope_log::{Filter, Host, Log, Pipeline, Request, page};
use binlogscope_schema::expression::parse_list;
use binlogscope_text::ranking::sort_falling;
use binlogscope_text::{Error, Result, counted_with_verb};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::chooser::RowChooser;
use crate::follow::{FingerprintMap, Logged, read_cell};
use crate::grid::{CELL_BYTES, GridCell};
use crate::query::{RowQuery, RowSearch, unreadable};
use crate::scope::{destroyed, fit_query, undecided_clause, unseen};

pub use task::CountTask;

const MAX_GROUPS: usize = 10_000_000;
const MAX_VALUE_BYTES: usize = 512 << 20;

#[derive(Clone, Debug, Default, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CountRequest {
    /// Columns or expressions, with commas between them: `before.state, after.state`.
    pub by: String,
    #[serde(default)]
    pub filter: Filter,
    /// These three choose rows as they do in a search.
    pub search: Option<RowSearch>,
    pub keys: Option<Vec<Vec<String>>>,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    /// The first group to give, and how many: 100 unless given.
    pub start: Option<usize>,
    pub count: Option<usize>,
}

impl CountRequest {
    fn query(&self) -> Option<RowQuery> {
        RowQuery::new(&self.search, &self.keys, &self.condition)
    }

    fn names(&self) -> Result<Vec<String>> {
        let list = parse_list(&self.by).map_err(|reason| unreadable("what to count by", &reason))?;
        let name = |text: &str| {
            let bare =
                text.strip_prefix('`').and_then(|it| it.strip_suffix('`')).filter(|it| !it.contains('`'));
            bare.unwrap_or(text).to_owned()
        };
        Ok(list.into_iter().map(|(_, text)| name(text)).collect())
    }
}

impl Request for CountRequest {
    fn filter(&self) -> Option<&Filter> {
        Some(&self.filter)
    }

    fn check(&self) -> Result<()> {
        self.names()?;
        self.query().map_or(Ok(()), |query| query.check())
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct GroupCount {
    /// Those of the group's first row. Null where the log does not have the value.
    pub values: Vec<Option<GridCell>>,
    pub count: u64,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowCounts {
    /// What was counted by, as it was given.
    pub names: Vec<String>,
    /// The row changes of all groups.
    pub total: u64,
    pub total_groups: usize,
    /// A page of them, the largest first.
    pub groups: Vec<GroupCount>,
    /// Sentences on what was not looked at, and on what may be wrong.
    pub notices: Vec<String>,
}

/// All groups, the largest first. Ties are in log order.
#[derive(Default)]
pub struct Groups {
    pub names: Vec<String>,
    pub notices: Vec<String>,
    /// Each group's count, and where its values start.
    counts: Vec<(u64, usize)>,
    values: Vec<u8>,
}

impl Groups {
    /// Each group's count and values. A value that the log lacks is `None`, and NULL is `Some(None)`.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u64, Vec<Option<Option<&str>>>)> {
        self.counts.iter().map(|&(count, start)| {
            let mut rest = &self.values[start..];
            let value = |_| match read_cell(&mut rest)? {
                Logged::Value(text) => Some(str::from_utf8(text).ok()),
                other => (other == Logged::Null).then_some(None),
            };
            (count, (0..self.names.len()).map(value).collect())
        })
    }
}

/// With `is_trial`, it only refuses and gives the notices that need no row.
pub async fn count_groups(
    log: &Log,
    host: &impl Host,
    request: &CountRequest,
    is_trial: bool,
) -> Result<Groups> {
    let (filter, query, selection) = (&request.filter, request.query(), log.select(&request.filter)?);
    let (mut rules, mut is_by_text) = (None, false);
    let mut notices = fit_query(log, &selection, filter, query.as_ref(), &mut |table, doubts| {
        let own: Vec<_> =
            task::terms(&request.by, table, doubts)?.iter().map(|term| term.kind.rule()).collect();
        is_by_text |= *rules.get_or_insert_with(|| own.clone()) != own;
        Ok(())
    })?;
    let mixed =
        "The counted columns differ in type or collation between tables, so only equal texts are one group.";
    notices.extend(is_by_text.then(|| mixed.into()).into_iter().chain(destroyed(log, filter)?));
    notices.extend(unseen(log, filter, &selection)?);
    let mut groups = Groups { names: request.names()?, notices, ..Groups::default() };
    if is_trial {
        return Ok(groups);
    }

    let task =
        CountTask::new(RowChooser::new(log, &selection, filter, query.as_ref()), &request.by, is_by_text);
    let (mut pieces, mut places) =
        (Pipeline::new(log, host, &selection, task), FingerprintMap::<u32>::default());
    let (mut rolled_back, mut undecided) = (0, 0);
    while let Some(piece) = pieces.next().await? {
        (rolled_back, undecided) = (rolled_back + piece.rolled_back, undecided + piece.undecided);
        for (key, count, values) in piece.groups {
            if let Some(place) = places.get(key) {
                groups.counts[place as usize].0 += count;
                continue;
            }
            if groups.counts.len() == MAX_GROUPS || groups.values.len() + values.len() > MAX_VALUE_BYTES {
                let message = "there are over 10 million groups, or their values take over 512 MiB";
                return Err(Error::new(
                    "limitExceeded",
                    message,
                    "Count fewer rows, or export them as Parquet.",
                ));
            }
            places.insert(key, groups.counts.len() as u32);
            groups.counts.push((count, groups.values.len()));
            groups.values.extend_from_slice(&values);
        }
    }
    drop(places);
    sort_falling(&mut groups.counts, |&(count, _)| count);
    let subject = counted_with_verb(rolled_back, "counted row change", ["was", "were"]);
    groups.notices.extend((rolled_back > 0).then(|| format!("{subject} rolled back.")));
    groups
        .notices
        .extend((undecided > 0).then(|| format!("Rows are left out: {}.", undecided_clause(undecided))));
    Ok(groups)
}

pub async fn count_rows(log: &Log, host: &impl Host, request: &CountRequest) -> Result<RowCounts> {
    let all = count_groups(log, host, request, false).await?;
    let shown = page(request.start.unwrap_or(0), request.count, all.counts.len());
    let cell = |text: Option<&str>| GridCell::new(text.map(|text| (text, Certainty::Exact)), CELL_BYTES);
    let group = |(count, values): (u64, Vec<Option<_>>)| GroupCount {
        values: values.into_iter().map(|it| it.map(cell)).collect(),
        count,
    };
    Ok(RowCounts {
        total: all.counts.iter().map(|&(count, _)| count).sum(),
        total_groups: all.counts.len(),
        groups: all.iter().skip(shown.start).take(shown.len()).map(group).collect(),
        names: all.names,
        notices: all.notices,
    })
}
