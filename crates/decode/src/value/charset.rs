//! The servers' character sets, and their text as UTF-8.

use std::borrow::Cow;

use super::codec::Codec;

/// A character set of MySQL or MariaDB.
///
/// ```
/// use binlogscope_decode::value::Charset;
///
/// let latin1 = Charset::from_collation(8).unwrap();
/// assert_eq!(latin1.name(), "latin1");
/// assert_eq!(latin1.decode(b"caf\xE9").unwrap(), "café");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Charset(u16);

/// Name, most bytes in a character, and one collation, which identifies the set here.
const CHARSETS: [(&str, u8, u16); 41] = [
    ("utf8mb4", 4, 45),
    ("utf8mb3", 3, 33),
    ("latin1", 1, 8),
    ("binary", 1, 63),
    ("armscii8", 1, 32),
    ("ascii", 1, 11),
    ("big5", 2, 1),
    ("cp1250", 1, 26),
    ("cp1251", 1, 51),
    ("cp1256", 1, 57),
    ("cp1257", 1, 59),
    ("cp850", 1, 4),
    ("cp852", 1, 40),
    ("cp866", 1, 36),
    ("cp932", 2, 95),
    ("dec8", 1, 3),
    ("eucjpms", 3, 97),
    ("euckr", 2, 19),
    ("gb18030", 4, 248),
    ("gb2312", 2, 24),
    ("gbk", 2, 28),
    ("geostd8", 1, 92),
    ("greek", 1, 25),
    ("hebrew", 1, 16),
    ("hp8", 1, 6),
    ("keybcs2", 1, 37),
    ("koi8r", 1, 7),
    ("koi8u", 1, 22),
    ("latin2", 1, 9),
    ("latin5", 1, 30),
    ("latin7", 1, 41),
    ("macce", 1, 38),
    ("macroman", 1, 39),
    ("sjis", 2, 13),
    ("swe7", 1, 10),
    ("tis620", 1, 18),
    ("ucs2", 2, 35),
    ("ujis", 3, 12),
    ("utf16", 4, 54),
    ("utf16le", 4, 56),
    ("utf32", 4, 60),
];

impl Charset {
    /// UTF-8.
    pub const UTF8MB4: Self = Self(45);
    /// UTF-8 of at most three bytes a character, which the servers also call `utf8`.
    pub const UTF8MB3: Self = Self(33);
    /// Bytes that are not text.
    pub const BINARY: Self = Self(63);

    /// The character set of a collation, by the id that table maps and statements carry.
    pub fn from_collation(id: u16) -> Option<Self> {
        // MariaDB numbers each NO PAD collation 1024 above its padded twin.
        let id = if (1024..2048).contains(&id) { id - 1024 } else { id };
        Some(Self(match id {
            45 | 46 | 224..=247 | 255..=323 | 608..=610 | 2304..=2559 => 45,
            33 | 76 | 83 | 192..=215 | 223 | 576..=578 | 2048..=2303 => 33,
            35 | 90 | 128..=151 | 159 | 640..=642 | 2560..=2815 => 35,
            54 | 55 | 101..=124 | 672..=674 | 2816..=3071 => 54,
            60 | 61 | 160..=183 | 736..=738 | 3072..=3327 => 60,
            5 | 8 | 15 | 31 | 47..=49 | 94 => 8,
            2 | 9 | 21 | 27 | 77 => 9,
            14 | 23 | 50..=52 => 51,
            26 | 34 | 44 | 66 | 99 => 26,
            20 | 41 | 42 | 79 => 41,
            29 | 58 | 59 => 59,
            248..=250 => 248,
            63 => 63,
            1 | 84 => 1,
            3 | 69 => 3,
            4 | 80 => 4,
            6 | 72 => 6,
            7 | 74 => 7,
            10 | 82 => 10,
            11 | 65 => 11,
            12 | 91 => 12,
            13 | 88 => 13,
            16 | 71 => 16,
            18 | 89 => 18,
            19 | 85 => 19,
            22 | 75 => 22,
            24 | 86 => 24,
            25 | 70 => 25,
            28 | 87 => 28,
            30 | 78 => 30,
            32 | 64 => 32,
            36 | 68 => 36,
            37 | 73 => 37,
            38 | 43 => 38,
            39 | 53 => 39,
            40 | 81 => 40,
            56 | 62 => 56,
            57 | 67 => 57,
            92 | 93 => 92,
            95 | 96 => 95,
            97 | 98 => 97,
            _ => return None,
        }))
    }

    /// The character set that SQL names so, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        if name.eq_ignore_ascii_case("utf8") {
            return Some(Self::UTF8MB3);
        }
        CHARSETS.iter().find(|entry| entry.0.eq_ignore_ascii_case(name)).map(|entry| Self(entry.2))
    }

    fn entry(self) -> (&'static str, u8, u16) {
        CHARSETS.into_iter().find(|entry| entry.2 == self.0).unwrap_or(("binary", 1, 63))
    }

    /// The name that SQL uses.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    /// The most bytes that one character takes.
    pub fn max_character_bytes(self) -> u8 {
        self.entry().1
    }

    /// Whether text in this set is UTF-8 as it is stored.
    pub fn is_utf8(self) -> bool {
        self == Self::UTF8MB4 || self == Self::UTF8MB3
    }

    /// Whether bytes below 128, on their own, are the ASCII characters.
    #[inline]
    pub fn extends_ascii(self) -> bool {
        !matches!(self.0, 10 | 35 | 54 | 56 | 60)
    }

    /// The text of `bytes`, or `None` if they are not text in this set or cannot be read as the server reads them.
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        if Codec::of(self.0).misreads(bytes) { None } else { self.decode_nearly(bytes) }
    }

    /// Also where a rare code gives another character than the server's.
    fn decode_nearly(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        if self.is_utf8() || (self.extends_ascii() && bytes.is_ascii()) {
            return str::from_utf8(bytes).ok().map(Cow::Borrowed);
        }
        let mut text = Vec::new();
        Codec::of(self.0).append(bytes, &mut text)?;
        String::from_utf8(text).ok().map(Cow::Owned)
    }

    /// Appends `bytes` as UTF-8. On failure `out` is as it was.
    #[inline]
    pub(super) fn append(self, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
        if self.extends_ascii() && bytes.is_ascii() {
            out.extend_from_slice(bytes);
            return Some(());
        }
        let codec = Codec::of(self.0);
        if codec.misreads(bytes) { None } else { codec.append(bytes, out) }
    }
}

/// The text of a statement, given the client's collation from its event.
///
/// Statements may hold raw binary strings, so what is not text becomes U+FFFD.
pub fn statement_text(bytes: &[u8], collation: Option<u16>) -> Cow<'_, str> {
    // A rare character that is misread costs less than all the names around it.
    let text = collation.and_then(Charset::from_collation).and_then(|charset| charset.decode_nearly(bytes));
    text.unwrap_or_else(|| String::from_utf8_lossy(bytes))
}
