//! Finds the points of a log at which a dump can have been made.
//!
//! Each of its tables rules out some: those where no table has that name, and those from which its definition
//! cannot be run backwards and forwards through the statements so that it fits every table map.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use binlogscope_decode::TableMap;
use rustc_hash::FxHashMap;

use crate::definition::{Definition, TableName};
use crate::dump::{Dump, DumpPoint};
use crate::fit::{Fit, fit};
use crate::forward::{Known, altered};
use crate::lineage::{Holder, Lineage, Origin, Span};
use crate::revert::{Impossible, revert};

/// Trying a table at every point could take quadratic time. After this many steps for each of its shapes, the
/// remaining points count as possible.
const STEPS_PER_SHAPE: usize = 32;
const END: usize = usize::MAX;

/// Stretches of points, in order and apart.
#[derive(Clone)]
pub(crate) struct Points(pub Vec<Range<usize>>);

impl Points {
    fn all() -> Self {
        Self::of(0..END)
    }

    fn of(range: Range<usize>) -> Self {
        Self(Vec::from([range]))
    }

    pub fn meet(&self, range: &Range<usize>) -> bool {
        let next = self.0.get(self.0.partition_point(|own| own.end <= range.start));
        !range.is_empty() && next.is_some_and(|own| own.start < range.end)
    }

    /// Without those that are in any of `ranges`, unless that leaves none.
    fn without(&self, ranges: impl Iterator<Item = Range<usize>>) -> Option<Self> {
        let mut changes = BTreeMap::from([(0, 1), (END, 0)]);
        let weighted = self.0.iter().map(|range| (range.clone(), -1)).chain(ranges.map(|range| (range, 1)));
        for (range, weight) in weighted {
            *changes.entry(range.start).or_default() += weight;
            *changes.entry(range.end).or_default() -= weight;
        }
        let (mut objections, mut left) = (0_isize, Vec::new());
        for ((&from, change), &to) in changes.iter().zip(changes.keys().skip(1)) {
            objections += change;
            left.extend((objections == 0).then_some(from..to));
        }
        (!left.is_empty()).then_some(Self(left))
    }
}

/// A dumped definition as that of a shape, which it is if the dump was made in these points.
#[derive(Clone)]
pub(crate) struct Claim {
    pub points: Range<usize>,
    pub shape: usize,
    pub definition: Arc<Definition>,
}

pub(crate) struct Placing {
    pub points: Points,
    pub claims: Vec<Claim>,
    /// The tables that fit at none of the points.
    pub misfits: Vec<(TableName, Arc<Definition>)>,
    /// How many tables speak against the way in which the lineage treats letter case.
    pub contradictions: usize,
}

fn stretches(spans: &[Span]) -> impl Iterator<Item = (Range<usize>, Option<Holder>)> {
    let ends = spans.iter().skip(1).map(|span| span.from).chain([END]);
    spans.iter().zip(ends).map(|(span, end)| (span.from..end, span.holder))
}

/// A lineage, with what the log alone says of each shape.
pub(crate) struct Evidence<'a> {
    pub lineage: &'a Lineage,
    pub maps: &'a [TableMap],
    logged: &'a [Known],
    /// The shapes that stem from each root, in order.
    pub families: FxHashMap<usize, Vec<usize>>,
    children: Vec<Vec<usize>>,
}

impl<'a> Evidence<'a> {
    pub fn new(lineage: &'a Lineage, maps: &'a [TableMap], logged: &'a [Known]) -> Self {
        let (mut families, mut children) =
            (FxHashMap::<_, Vec<_>>::default(), vec![Vec::new(); logged.len()]);
        for (id, shape) in lineage.shapes.iter().enumerate() {
            families.entry(shape.root).or_default().push(id);
            if let Origin::Altered(parent, _) = shape.origin {
                children[parent].push(id);
            }
        }
        Self { lineage, maps, logged, families, children }
    }

    /// The definition with what the shape's table maps add to it, if they all fit.
    pub fn fitted(
        &self,
        shape: usize,
        mut definition: Arc<Definition>,
    ) -> Result<Arc<Definition>, Impossible> {
        for &map in &self.lineage.shapes[shape].maps {
            match fit(&definition, &self.maps[map]) {
                Fit::Exact(arranged) => definition = arranged,
                Fit::Open => {}
                Fit::Misfit(_) => return Err(Impossible),
            }
        }
        Ok(definition)
    }

    fn try_at(&self, shape: usize, dumped: &Arc<Definition>, steps: &Cell<usize>) -> Result<(), Impossible> {
        if let Some(logged) = &self.logged[shape] {
            return if logged.agrees_with(dumped) { Ok(()) } else { Err(Impossible) };
        }
        let may_go_on = || steps.replace(steps.get().saturating_sub(1)) > 0;
        let dumped = self.fitted(shape, dumped.clone())?;
        // One step each way in turn, since the nearest statements rule out most points.
        let (mut earlier, mut later) = (Some((shape, dumped.clone())), vec![(shape, Some(dumped))]);
        while (earlier.is_some() || !later.is_empty()) && may_go_on() {
            if let Some((shape, definition)) = earlier.take()
                && let Origin::Altered(parent, alteration) = &self.lineage.shapes[shape].origin
                && let Some(old) = revert(alteration, &definition)?
            {
                earlier = Some((*parent, self.fitted(*parent, Arc::new(old))?));
            }
            let Some((shape, definition)) = later.pop() else { continue };
            for &child in &self.children[shape] {
                if let Origin::Altered(_, alteration) = &self.lineage.shapes[child].origin {
                    later.push((
                        child,
                        Some(self.fitted(child, altered(alteration, &definition).ok_or(Impossible)?)?),
                    ));
                }
            }
        }
        Ok(())
    }

    /// The claims of one table that hold up, and the points that it rules out.
    fn try_table(
        &self,
        spans: &[Span],
        dumped: &Arc<Definition>,
        within: &Points,
    ) -> (Vec<Claim>, Vec<Range<usize>>) {
        let (mut claims, mut ruled_out) = (Vec::new(), Vec::new());
        let (mut verdicts, mut budgets) = (FxHashMap::default(), FxHashMap::default());
        for (points, holder) in stretches(spans).filter(|(points, _)| within.meet(points)) {
            let mut holds = |&Holder { shape, .. }: &Holder| {
                let root = self.lineage.shapes[shape].root;
                let steps = budgets
                    .entry(root)
                    .or_insert_with(|| Cell::new(STEPS_PER_SHAPE * self.families[&root].len()));
                *verdicts.entry(shape).or_insert_with(|| self.try_at(shape, dumped, steps).is_ok())
            };
            match holder.filter(&mut holds) {
                Some(Holder { shape, .. }) => {
                    claims.push(Claim { points, shape, definition: dumped.clone() })
                }
                None => ruled_out.push(points),
            }
        }
        (claims, ruled_out)
    }

    /// `namesakes` has the tables of each name, in any database.
    pub fn place(&self, dump: &Dump, namesakes: &FxHashMap<&str, Vec<&TableName>>) -> Placing {
        let within = match dump.point {
            DumpPoint::Stated(point) => Points::of(point..point + 1),
            _ => Points::all(),
        };
        let (mut claims, mut ruled_out, mut misfits) = (Vec::new(), Vec::new(), Vec::new());
        for (dumped_name, definition) in
            dump.tables.iter().filter_map(|(name, it)| Some((name, it.as_ref()?)))
        {
            let stands_for = |name: &&TableName| !name.schema.is_empty() && !dump.tables.contains_key(*name);
            let names: Vec<&TableName> = match namesakes.get(dumped_name.name.as_str()) {
                Some(names) if dumped_name.schema.is_empty() => {
                    names.iter().copied().filter(stands_for).collect()
                }
                _ => vec![dumped_name],
            };
            for &name in &names {
                let (held, against) = self.try_table(&self.lineage.names[name], definition, &within);
                if held.is_empty() {
                    misfits.push((name.clone(), definition.clone()));
                } else if names.len() == 1 {
                    ruled_out.extend(against);
                }
                claims.extend(held);
            }
        }
        let mut contradictions = misfits.len();
        // If the tables contradict each other, they were dumped at different times.
        let mut points = within.without(ruled_out.into_iter()).unwrap_or_else(|| {
            contradictions += 1;
            within
        });
        if let DumpPoint::Marked(point) = dump.point {
            points = points.without([0..point, point + 1..END].into_iter()).unwrap_or(points);
        }
        let lacked: Vec<&[Span]> = self.lacked_by(dump).collect();
        let is_created =
            |holder: &Option<Holder>| holder.is_some_and(|it| self.lineage.tables[it.table].is_created);
        let created =
            lacked.iter().flat_map(|spans| stretches(spans)).filter(|(_, holder)| is_created(holder));
        let ensured = lacked.iter().filter_map(|spans| {
            let (stretch, holder) = stretches(spans).next()?;
            Some(self.lineage.shapes[holder?.shape].if_missing.as_ref()?.0..stretch.end)
        });
        points = points.without(created.map(|(stretch, _)| stretch).chain(ensured)).unwrap_or(points);
        let is_always_there = |spans: &&&[Span]| {
            !stretches(spans).any(|(stretch, holder)| holder.is_none() && points.meet(&stretch))
        };
        contradictions += lacked.iter().filter(is_always_there).count();
        Placing { points, claims, misfits, contradictions }
    }

    /// The names that a dump would have if a table had had them at its time.
    pub fn lacked_by(&self, dump: &Dump) -> impl Iterator<Item = &[Span]> {
        let names = (dump.is_whole && !dump.databases.is_empty())
            .then_some(&self.lineage.names)
            .into_iter()
            .flatten();
        names
            .filter(|(name, _)| dump.databases.contains_key(&name.schema) && !dump.tables.contains_key(name))
            .map(|(_, spans)| &spans[..])
    }
}
