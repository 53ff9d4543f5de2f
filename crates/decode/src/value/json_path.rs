//! The paths of partial JSON updates, which never have wildcards or ranges.

use std::borrow::Cow;

#[non_exhaustive]
pub enum Step<'a> {
    Key(Cow<'a, str>),
    Index(usize),
    /// `[last - n]`
    FromEnd(usize),
}

/// Splits a path such as `$.a."b c"[2]`.
pub fn steps(path: &str) -> Option<Vec<Step<'_>>> {
    let mut rest = path.strip_prefix('$')?;
    let mut steps = Vec::new();
    while !rest.is_empty() {
        let step;
        (step, rest) = if let Some(member) = rest.strip_prefix('.') { key(member)? } else { index(rest)? };
        steps.push(step);
    }
    Some(steps)
}

fn key(text: &str) -> Option<(Step<'_>, &str)> {
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((Step::Key(key.into()), text.get(strings.byte_offset()..)?));
    }
    let (key, rest) = text.split_at(text.find(['.', '[']).unwrap_or(text.len()));
    Some((Step::Key(key.into()), rest))
}

fn index(text: &str) -> Option<(Step<'_>, &str)> {
    let (inside, rest) = text.strip_prefix('[')?.split_once(']')?;
    let step = match inside.strip_prefix("last").map(str::trim) {
        None => Step::Index(inside.parse().ok()?),
        Some("") => Step::FromEnd(0),
        Some(distance) => Step::FromEnd(distance.strip_prefix('-')?.trim().parse().ok()?),
    };
    Some((step, rest))
}
