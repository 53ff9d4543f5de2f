//! Table definitions for a stream, which cannot look ahead. The dump counts as older than the stream.

use rustc_hash::FxHashMap;

use crate::catalog::{Catalog, Timeline, Version};
use crate::ddl::Ddl;
use crate::dump::Dump;
use crate::forward::{Known, follow_shapes};
use crate::lineage::{Lineage, Origin};
use crate::readings::{Doubt, Reading, reading};
use crate::revert::revert;
use crate::statement::statement;

pub struct StreamCatalog {
    pub catalog: Catalog,
    /// One for each of the catalog's timelines.
    followers: [Follower; 2],
}

impl StreamCatalog {
    pub fn new(dump: Dump) -> Self {
        let followers = [Follower::new(dump.to_lowercase(), true), Follower::new(dump, false)];
        let timelines = followers.iter().map(Follower::first_timeline).collect();
        Self { catalog: Catalog { timelines, changes: Vec::new() }, followers }
    }

    pub fn follow(&mut self, ddl: &Ddl) {
        self.catalog.changes.push(ddl.transaction);
        for (follower, timeline) in self.followers.iter_mut().zip(&mut self.catalog.timelines) {
            follower.follow(ddl, timeline);
        }
    }
}

struct Follower {
    dump: Dump,
    lineage: Lineage,
    known: Vec<Known>,
}

impl Follower {
    fn new(dump: Dump, folds_case: bool) -> Self {
        Self { dump, lineage: Lineage::new(folds_case), known: Vec::new() }
    }

    fn first_timeline(&self) -> Timeline {
        let version = |definition| vec![Version { from: 0, readings: vec![Reading::dumped(definition)] }];
        let versions =
            self.dump.tables.iter().filter_map(|(name, it)| Some((name.clone(), version(it.as_ref()?))));
        Timeline { folds_case: self.lineage.folds_case, versions: versions.collect() }
    }

    /// `first_table` is the first that is new since the last call.
    fn define_new_shapes(&mut self, first_table: usize) {
        let Self { dump, lineage, known, .. } = self;
        let names = lineage.tables[first_table..].iter().filter_map(|table| table.first_name.as_ref());
        let spans = names
            .chain(&lineage.changed)
            .filter_map(|name| Some((lineage.names.get(name)?, dump.definition(name)?)));
        let dumped: FxHashMap<usize, _> = spans
            .flat_map(|(spans, dumped)| {
                [spans.first(), spans.last()].map(|span| Some((span?.holder?.shape, dumped)))
            })
            .flatten()
            .collect();
        // If a statement cannot run on the dumped table but can have led to it, the dump is the newer.
        let given = |shape: usize| {
            let dumped = *dumped.get(&shape)?;
            match &lineage.shapes[shape].origin {
                Origin::Earlier => Some(dumped.clone()),
                Origin::Altered(_, alteration) => revert(alteration, dumped).is_ok().then(|| dumped.clone()),
                _ => None,
            }
        };
        follow_shapes(lineage, known, given, |database| *dump.databases.get(database)?);
    }

    fn follow(&mut self, ddl: &Ddl, timeline: &mut Timeline) {
        let Some(statement) = statement(&mut ddl.parser()) else { return };
        let first_table = self.lineage.tables.len();
        self.lineage.follow(statement, ddl);
        self.define_new_shapes(first_table);
        for name in &self.lineage.changed {
            let current = match self.lineage.names[name].last().and_then(|span| span.holder) {
                Some(holder) => reading(&self.lineage, holder.shape, &self.known[holder.shape], true),
                None => Reading::Undefined(Doubt::NeverDefined),
            };
            let version = Version { from: ddl.transaction + 1, readings: vec![current] };
            timeline.versions.insert(name.clone(), vec![version]);
        }
    }
}
