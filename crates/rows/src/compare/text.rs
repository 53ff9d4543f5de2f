//! Text under a collation. `alphabets.json` is a real server's order of the characters; `npm run record` writes it.

use std::cmp::Ordering;
use std::sync::OnceLock;

use binlogscope_schema::{Alphabet, Collation};
use serde_json::Value;

/// The weights of characters that an alphabet does not list start here, in the order of their code points.
const UNLISTED: u32 = 2000 << CODE_BITS;
/// Between two listed weights there is room for every code point.
const CODE_BITS: u32 = 21;

/// Up to four weights, and then zeros.
type Weights = [u16; 4];

#[derive(Default)]
struct Letters {
    /// By code point.
    weights: Vec<Option<Weights>>,
    /// The first character of each weight, from 1.
    first: Vec<char>,
    /// Whether all characters past the basic plane are equal, as under `_general_ci`.
    merges_emoji: bool,
}

impl Letters {
    fn read(name: &str) -> Self {
        let all: Value = serde_json::from_str(include_str!("alphabets.json")).unwrap_or_default();
        let texts = |list: &str| all[name][list].as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut letters = Self { merges_emoji: name != "unicode9", ..Self::default() };
        for (equals, weight) in texts("letters").zip(1..) {
            letters.first.extend(equals.chars().next());
            equals.chars().for_each(|character| letters.set(character, [weight, 0, 0, 0]));
        }
        for mut characters in texts("expansions").map(str::chars) {
            let Some(character) = characters.next() else { continue };
            let weights =
                [(); 4].map(|()| characters.next().and_then(|it| letters.get(it)).map_or(0, |it| it[0]));
            letters.set(character, weights);
        }
        letters
    }

    fn of(alphabet: Alphabet) -> Option<&'static Self> {
        static ALL: [OnceLock<Letters>; 4] = [const { OnceLock::new() }; 4];
        let (place, name) = match alphabet {
            Alphabet::CodePoints => return None,
            Alphabet::General => (0, "general"),
            Alphabet::Swedish => (1, "swedish"),
            Alphabet::Unicode4 => (2, "unicode4"),
            Alphabet::Unicode9 => (3, "unicode9"),
        };
        Some(ALL[place].get_or_init(|| Self::read(name)))
    }

    fn set(&mut self, character: char, weights: Weights) {
        self.weights.resize(self.weights.len().max(character as usize + 1), None);
        self.weights[character as usize] = Some(weights);
    }

    #[inline]
    fn get(&self, character: char) -> Option<Weights> {
        *self.weights.get(character as usize)?
    }
}

fn lower(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

#[inline]
fn weights_of(character: char, letters: Option<&Letters>) -> [u32; 4] {
    let Some(letters) = letters else { return [u32::from(character) + 1, 0, 0, 0] };
    letters.get(character).map(|weights| weights.map(|it| u32::from(it) << CODE_BITS)).unwrap_or_else(|| {
        if matches!(character, '\u{2190}'..='\u{2BFF}' | '\u{1F300}'..='\u{1FAFF}') && !letters.merges_emoji {
            // Symbols and emoji come before the digits.
            return [weights_of('0', Some(letters))[0] - (1 << CODE_BITS) + u32::from(character), 0, 0, 0];
        }
        let merged =
            if letters.merges_emoji { character.min(char::REPLACEMENT_CHARACTER) } else { character };
        [UNLISTED + u32::from(lower(merged)), 0, 0, 0]
    })
}

fn weights<'a>(text: &'a str, letters: Option<&'a Letters>) -> impl Iterator<Item = u32> + 'a {
    text.chars().flat_map(move |it| weights_of(it, letters).into_iter().take_while(|&weight| weight != 0))
}

/// What tells texts of the same letters apart: their accents, and then their case.
fn details(text: &str, collation: Collation) -> impl Iterator<Item = u32> {
    let text = if collation.pads { text.trim_end_matches(' ') } else { text };
    let part = |counts: bool| if counts && collation.alphabet != Alphabet::CodePoints { text } else { "" };
    let cases = part(collation.keeps_case).chars().map(|it| u32::from(lower(it) != it));
    part(collation.keeps_accents).chars().map(|it| u32::from(lower(it))).chain(cases)
}

pub(super) fn compare(left: &str, right: &str, collation: Collation) -> Ordering {
    let letters = Letters::of(collation.alphabet);
    let filler = if collation.pads { weights_of(' ', letters)[0] } else { 0 };
    let (mut a, mut b) = (weights(left, letters), weights(right, letters));
    loop {
        match (a.next(), b.next()) {
            (None, None) => return details(left, collation).cmp(details(right, collation)),
            (a, b) if a.unwrap_or(filler) == b.unwrap_or(filler) => {}
            (a, b) => return a.unwrap_or(filler).cmp(&b.unwrap_or(filler)),
        }
    }
}

/// Appends bytes that are the same for equal texts.
pub(super) fn write_key(text: &str, collation: Collation, out: &mut Vec<u8>) {
    let letters = Letters::of(collation.alphabet);
    let (space, mut end) = (weights_of(' ', letters)[0], out.len());
    for weight in weights(text, letters) {
        out.extend(weight.to_le_bytes());
        if weight != space || !collation.pads {
            end = out.len();
        }
    }
    out.truncate(end);
    details(text, collation).for_each(|detail| out.extend((!detail).to_le_bytes()));
}

/// Replaces `out` with the text in lower case and without accents.
pub(crate) fn fold(text: &str, out: &mut String) {
    out.clear();
    if text.is_ascii() {
        out.push_str(text);
        return out.make_ascii_lowercase();
    }
    let letters = Letters::of(Alphabet::General);
    let plain =
        |character| letters?.first.get(usize::from(letters?.get(character)?[0]).checked_sub(1)?).copied();
    out.extend(text.chars().map(|character| lower(plain(character).unwrap_or(character))));
}

/// Each byte as a character of its own.
pub(crate) fn as_characters(bytes: &[u8]) -> impl Iterator<Item = char> + Clone {
    bytes.iter().map(|&byte| char::from(byte))
}

#[inline(never)]
fn weigh_the_same(a: char, b: char, collation: Collation) -> bool {
    let letters = Letters::of(collation.alphabet);
    weights_of(a, letters) == weights_of(b, letters)
        && (!collation.keeps_accents || lower(a) == lower(b))
        && (!collation.keeps_case || (lower(a) == a) == (lower(b) == b))
}

/// LIKE compares character by character, and trailing spaces count.
pub(crate) fn is_like<Text>(
    mut text: Text,
    mut pattern: Text,
    escape: Option<char>,
    collation: Collation,
) -> bool
where
    Text: Iterator<Item = char> + Clone,
{
    let are_equal = |a: char, b: char| {
        // Without branches, as these differ from row to row.
        let are_other_letters =
            || a.is_ascii_alphanumeric() & b.is_ascii_alphanumeric() & !a.eq_ignore_ascii_case(&b);
        a == b || (!are_other_letters() && weigh_the_same(a, b, collation))
    };
    // Where to go on if the last `%` has to take one more character.
    let mut retry = None;
    loop {
        let matches = match pattern.next() {
            Some(mark) if Some(mark) == escape => {
                let wanted = pattern.next().unwrap_or(mark);
                text.next().is_some_and(|found| are_equal(found, wanted))
            }
            Some('%') if pattern.clone().next().is_none() => return true,
            Some('%') => {
                retry = Some((text.clone(), pattern.clone()));
                true
            }
            Some(wanted) => text.next().is_some_and(|found| wanted == '_' || are_equal(found, wanted)),
            None if text.next().is_none() => return true,
            None => false,
        };
        if !matches {
            let Some((rest, after_wildcard)) = &mut retry else { return false };
            if rest.next().is_none() {
                return false;
            }
            (text, pattern) = (rest.clone(), after_wildcard.clone());
        }
    }
}
