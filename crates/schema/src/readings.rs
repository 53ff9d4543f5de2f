//! The definitions that each shape may have had: one for each point at which a dump can have been made.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use binlogscope_decode::TableMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::combine::completed;
use crate::definition::{Definition, TableName};
use crate::dump::Dump;
use crate::forward::{Known, altered, follow_shapes};
use crate::lineage::{Lineage, Origin};
use crate::placing::{Claim, Evidence, Placing, Points};
use crate::revert::revert;
use crate::table::NameSource;

/// With more ways to read one table, the user has to say when the dump was made.
const MOST_READINGS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reading {
    Defined(Arc<Definition>, NameSource),
    Undefined(Doubt),
}

impl Reading {
    pub fn dumped(definition: &Arc<Definition>) -> Self {
        Self::Defined(definition.clone(), NameSource::Dump)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Doubt {
    NeverDefined,
    NotFollowed,
    MayHaveExisted,
    DumpFitsNowhere,
    DumpTime,
}

pub(crate) struct Readings {
    /// By shape.
    pub all: Vec<Vec<Reading>>,
    pub contradictions: usize,
}

pub(crate) fn reading(lineage: &Lineage, shape: usize, known: &Known, is_logged: bool) -> Reading {
    let root = &lineage.shapes[lineage.shapes[shape].root];
    match (known, &root.origin) {
        (Some(definition), _) => {
            Reading::Defined(definition.clone(), if is_logged { NameSource::Ddl } else { NameSource::Dump })
        }
        (None, Origin::Earlier) if root.if_missing.is_some() => Reading::Undefined(Doubt::MayHaveExisted),
        (None, Origin::Earlier) => Reading::Undefined(Doubt::NeverDefined),
        (None, _) => Reading::Undefined(Doubt::NotFollowed),
    }
}

pub(crate) fn readings(lineage: &Lineage, maps: &[TableMap], dumps: &[Dump]) -> Readings {
    let mut logged = Vec::new();
    follow_shapes(lineage, &mut logged, |_| None, |_| None);
    let evidence = Evidence::new(lineage, maps, &logged);
    let mut namesakes = FxHashMap::<&str, Vec<&TableName>>::default();
    lineage.names.keys().for_each(|name| namesakes.entry(&name.name).or_default().push(name));
    let placings: Vec<Placing> = dumps.iter().map(|dump| evidence.place(dump, &namesakes)).collect();

    let base = without_dumped_tables(&evidence, dumps, &placings);
    let one = |(shape, known): (usize, &Known)| vec![reading(lineage, shape, known, true)];
    let mut all: Vec<Vec<Reading>> = base.iter().enumerate().map(one).collect();
    for (name, dumped) in placings.iter().flat_map(|placing| &placing.misfits) {
        let spans = &lineage.names[name];
        for shape in
            spans.iter().filter_map(|span| Some(span.holder?.shape)).filter(|&shape| base[shape].is_none())
        {
            // With no statement about the table, each table map shows by itself whether the dump fits.
            let alone = (spans.len() == 1).then(|| Reading::dumped(dumped));
            all[shape] = vec![alone.unwrap_or(Reading::Undefined(Doubt::DumpFitsNowhere))];
        }
    }
    // Of several dumps, the last one that defines a shape in all its readings counts.
    let mut is_settled = vec![false; all.len()];
    for placing in &placings {
        let mut claims = FxHashMap::<usize, Vec<&Claim>>::default();
        placing
            .claims
            .iter()
            .for_each(|claim| claims.entry(lineage.shapes[claim.shape].root).or_default().push(claim));
        for (root, claims) in claims {
            for (shape, readings) in family_readings(&evidence, root, &claims, &placing.points, &base) {
                let is_defined = readings.iter().all(|reading| matches!(reading, Reading::Defined(..)));
                if is_defined || !is_settled[shape] {
                    (all[shape], is_settled[shape]) = (readings, is_defined);
                }
            }
        }
    }
    let contradictions =
        placings.iter().map(|placing| placing.contradictions).sum::<usize>() + lineage.contradictions;
    Readings { all, contradictions }
}

/// What the log says, with the defaults of the dumps' databases and with what they show to have been missing.
fn without_dumped_tables(evidence: &Evidence, dumps: &[Dump], placings: &[Placing]) -> Vec<Known> {
    let lineage = evidence.lineage;
    let (mut defaults, mut missing) = (FxHashMap::default(), FxHashSet::default());
    for (dump, Placing { points, .. }) in dumps.iter().zip(placings) {
        let is_before = |point: usize| !points.meet(&(point..usize::MAX));
        let holds =
            |name: &String| lineage.databases.get(name).and_then(|it| it.changed_at).is_none_or(is_before);
        defaults.extend(
            dump.databases.iter().filter(|(name, _)| holds(name)).map(|(name, set)| (name.as_str(), *set)),
        );
        let shapes = evidence.lacked_by(dump).filter_map(|spans| Some(spans[0].holder?.shape));
        missing
            .extend(shapes.filter(|&shape| {
                lineage.shapes[shape].if_missing.as_ref().is_some_and(|it| is_before(it.0))
            }));
    }
    let default = |database: &str| defaults.get(database).copied().flatten();
    let copies: FxHashMap<usize, usize> =
        lineage.tables.iter().filter_map(|table| table.copied_shapes).collect();
    let given = |shape: usize| match (copies.get(&shape), &lineage.shapes[shape].if_missing) {
        (Some(&copy), _) => match &lineage.shapes[copy].origin {
            Origin::Created(creation) => Some(creation.definition(default)),
            _ => None,
        },
        (_, Some((_, creation))) if missing.contains(&shape) => Some(creation.definition(default)),
        _ => None,
    };
    let mut base = Vec::new();
    follow_shapes(lineage, &mut base, given, default);
    base
}

/// The readings of the shapes that stem from one root.
fn family_readings(
    evidence: &Evidence,
    root: usize,
    claims: &[&Claim],
    points: &Points,
    base: &[Known],
) -> Vec<(usize, Vec<Reading>)> {
    let family = &evidence.families[&root];
    let mut all: Vec<(usize, Vec<Reading>)> = family.iter().map(|&shape| (shape, Vec::new())).collect();
    let Some(choices) = choices(claims, points) else {
        all.retain(|&(shape, _)| base[shape].is_none());
        all.iter_mut().for_each(|(_, readings)| readings.push(Reading::Undefined(Doubt::DumpTime)));
        return all;
    };
    for choice in choices {
        let known = spread(evidence, family, &choice, base);
        for (shape, readings) in &mut all {
            let reading = reading(evidence.lineage, *shape, &known[shape], base[*shape].is_some());
            if !readings.contains(&reading) {
                readings.push(reading);
            }
        }
    }
    all
}

/// Each distinct set of claims that hold together at some of the points, unless there are too many.
fn choices<'a>(claims: &[&'a Claim], points: &Points) -> Option<Vec<Vec<&'a Claim>>> {
    let mut edges = BTreeMap::from([(0, Vec::new()), (usize::MAX, Vec::new())]);
    for (at, claim) in claims.iter().enumerate() {
        [claim.points.start, claim.points.end]
            .into_iter()
            .for_each(|point| edges.entry(point).or_default().push(at));
    }
    let (mut holding, mut seen, mut choices) = (BTreeSet::new(), BTreeSet::new(), Vec::new());
    for ((&from, toggled), &to) in edges.iter().zip(edges.keys().skip(1)) {
        toggled.iter().for_each(|&at| _ = holding.insert(at) || holding.remove(&at));
        if !points.meet(&(from..to)) {
            continue;
        }
        let choice: Vec<&Claim> = holding.iter().map(|&at| claims[at]).collect();
        if seen
            .insert(choice.iter().map(|it| (it.shape, Arc::as_ptr(&it.definition))).collect::<BTreeSet<_>>())
        {
            // Copies of one table may have come to differ after the log, and then either can be the right one.
            let firsts: FxHashMap<usize, &Claim> = choice.iter().map(|claim| (claim.shape, *claim)).collect();
            let differs = |claim: &&&Claim| !claim.definition.agrees_with(&firsts[&claim.shape].definition);
            choices.extend(choice.iter().filter(differs).take(MOST_READINGS).map(|&claim| vec![claim]));
            choices.push(choice);
        }
        if choices.len() > MOST_READINGS {
            return None;
        }
    }
    Some(choices)
}

/// Runs the claims backwards to the root, and all that is then known forwards.
fn spread(
    evidence: &Evidence,
    family: &[usize],
    claims: &[&Claim],
    base: &[Known],
) -> FxHashMap<usize, Known> {
    let mut known: FxHashMap<usize, Known> = family.iter().map(|&shape| (shape, None)).collect();
    known.extend(claims.iter().map(|claim| (claim.shape, Some(claim.definition.clone()))));
    let origin = |shape: usize| &evidence.lineage.shapes[shape].origin;
    for &shape in family.iter().rev() {
        if let (Origin::Altered(parent, alteration), Some(new)) = (origin(shape), &known[&shape]) {
            let old = revert(alteration, new)
                .ok()
                .flatten()
                .and_then(|old| evidence.fitted(*parent, Arc::new(old)).ok());
            known.insert(*parent, completed(known[parent].clone(), old));
        }
    }
    for &shape in family {
        let followed = match origin(shape) {
            Origin::Altered(parent, alteration) => altered(alteration, &known[parent]),
            _ => None,
        };
        known.insert(shape, completed(completed(base[shape].clone(), followed), known[&shape].clone()));
    }
    known
}
