//! Definitions that follow from earlier ones.

use std::sync::Arc;

use binlogscope_decode::value::Charset;

use crate::alteration::Alteration;
use crate::definition::Definition;
use crate::lineage::{Lineage, Origin};

pub(crate) type Known = Option<Arc<Definition>>;

pub(crate) fn altered(alteration: &Alteration, old: &Known) -> Known {
    alteration.apply(old.as_ref().filter(|old| old.is_arranged())?).map(Arc::new)
}

/// Extends `known` to all shapes. `given` may define a shape that nothing before it does.
/// `default` is the character set that a database had before the log.
pub(crate) fn follow_shapes(
    lineage: &Lineage,
    known: &mut Vec<Known>,
    given: impl Fn(usize) -> Known,
    default: impl Fn(&str) -> Option<Charset>,
) {
    for (id, shape) in lineage.shapes.iter().enumerate().skip(known.len()) {
        let followed = match &shape.origin {
            Origin::Created(creation) => Some(creation.definition(&default)),
            Origin::Altered(parent, alteration) => altered(alteration, &known[*parent]),
            Origin::Earlier | Origin::NotFollowed => None,
        };
        known.push(followed.or_else(|| given(id)));
    }
}
