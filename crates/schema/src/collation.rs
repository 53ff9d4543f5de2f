//! The servers' collations, as far as they decide which texts are equal and in which order.

use binlogscope_decode::value::Charset;
use serde::{Deserialize, Serialize};

/// The order of characters that a collation rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alphabet {
    /// The `_bin` collations.
    CodePoints,
    /// `_general_ci`: one weight for each character, so `ß` is `s`.
    General,
    /// `latin1_swedish_ci`, where `å`, `ä` and `ö` are letters of their own.
    Swedish,
    /// `_unicode_ci`, after version 4.0 of the Unicode Collation Algorithm.
    Unicode4,
    /// `_unicode_520_ci`, `_0900_` and `_uca1400_`.
    Unicode9,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Collation {
    pub alphabet: Alphabet,
    pub keeps_accents: bool,
    pub keeps_case: bool,
    /// PAD SPACE: trailing spaces do not count.
    pub pads: bool,
    /// It is not known, or has rules of its own, as for one language. A near one stands in for it.
    pub is_approximate: bool,
}

impl Collation {
    const fn of(alphabet: Alphabet) -> Self {
        let is_exact = matches!(alphabet, Alphabet::CodePoints);
        Self { alphabet, keeps_accents: is_exact, keeps_case: is_exact, pads: true, is_approximate: false }
    }

    pub const BIN: Self = Self::of(Alphabet::CodePoints);
    /// Every server's default ignores case and accents.
    pub const UNKNOWN: Self = Self { is_approximate: true, ..Self::of(Alphabet::General) };

    /// By the id in a table map or a statement.
    pub fn from_id(id: u16) -> Self {
        use Alphabet as A;
        let sensitive = |it| Self { keeps_accents: true, keeps_case: true, ..it };
        let tailored = Self { is_approximate: true, ..Self::of(A::Unicode4) };
        let mysql8 = Self { pads: false, ..Self::of(A::Unicode9) };
        match id {
            // MariaDB's NO PAD twins, and then its uca1400 collations, whose ids are made of their properties.
            1024..2048 => Self { pads: false, ..Self::from_id(id - 1024) },
            2048.. => Self {
                alphabet: A::Unicode9,
                keeps_case: id & 1 != 0,
                keeps_accents: id & 2 != 0,
                pads: id & 4 == 0,
                is_approximate: id & 0xF8 != 0,
            },
            63 | 309 => Self { pads: false, ..Self::BIN },
            43 | 46 | 47 | 50 | 53 | 55 | 58 | 61 | 62 | 64..=75 | 77..=91 | 93 | 96 | 98 | 249 => Self::BIN,
            11 | 33 | 35 | 45 | 54 | 56 | 60 => Self::of(A::General),
            8 => Self::of(A::Swedish),
            101 | 128 | 160 | 192 | 224 => Self::of(A::Unicode4),
            123 | 150 | 182 | 214 | 246 | 250 => Self::of(A::Unicode9),
            255 => mysql8,
            278 => sensitive(mysql8),
            305 => Self { keeps_accents: true, ..mysql8 },
            279..=304 | 307 | 308 | 311 | 313 | 315 | 317 | 319 | 321 | 323 => {
                Self { is_approximate: true, ..sensitive(mysql8) }
            }
            256..=322 => Self { is_approximate: true, ..mysql8 },
            2 | 20 | 34 | 42 | 49 | 52 => sensitive(Self::UNKNOWN),
            102..=124 | 129..=151 | 161..=183 | 193..=215 | 225..=247 | 576.. => tailored,
            _ => Self::UNKNOWN,
        }
    }

    /// By its name, such as `utf8mb4_0900_as_cs`.
    pub fn from_name(name: &str) -> Self {
        use Alphabet as A;
        let name = name.to_ascii_lowercase();
        let parts: Vec<&str> = name.split('_').filter(|part| *part != "nopad").collect();
        let has = |part| parts.contains(&part);
        let is_unicode = |set: &str| set.starts_with("utf") || set == "ucs2";
        let (alphabet, is_approximate) = match parts[..] {
            ["binary"] | [.., "bin"] => (A::CodePoints, false),
            [set, "general", "ci"] if is_unicode(set) || set == "ascii" => (A::General, false),
            ["latin1", "swedish", "ci"] => (A::Swedish, false),
            [_, "unicode", "ci"] => (A::Unicode4, false),
            [_, "unicode", "520", "ci"] | [_, "0900", _, _] | [.., "uca1400", _, _] => (A::Unicode9, false),
            _ if has("0900") || has("uca1400") => (A::Unicode9, true),
            [set, ..] if is_unicode(set) && !has("general") && !has("tolower") => (A::Unicode4, true),
            _ => (A::General, true),
        };
        let keeps_case = matches!(parts[..], [.., "cs" | "ks"]) || alphabet == A::CodePoints;
        Self {
            alphabet,
            keeps_case,
            keeps_accents: has("as") || (keeps_case && !has("ai")),
            pads: !(has("0900") || name.contains("nopad") || name == "binary"),
            is_approximate,
        }
    }

    /// What a column gets that names only its character set. For Unicode that depends on the server's release.
    pub(crate) fn default_of(charset: Charset) -> Self {
        match charset.name() {
            "latin1" => Self::of(Alphabet::Swedish),
            "ascii" => Self::of(Alphabet::General),
            _ => Self::UNKNOWN,
        }
    }
}

#[test]
fn the_id_and_the_name_of_each_collation_of_the_servers_agree() {
    let listed =
        include_str!("../../../tests/fixtures/collations.tsv").lines().filter_map(|it| it.split_once('\t'));
    let differing: Vec<_> = listed
        .filter(|(id, name)| Collation::from_id(id.parse().unwrap()) != Collation::from_name(name))
        .collect();
    assert_eq!(differing, []);
}
