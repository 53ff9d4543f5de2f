//! Converts the servers' character sets to UTF-8, mostly through the encodings of the web.

use std::ops::RangeInclusive;

use binlogscope_encoding::append_text;
use encoding_rs::Encoding;

/// The characters that the server maps differently: (web, server).
type Differences = &'static [(char, char)];
/// Codes that mean something else to the server, and that their character on the web does not tell apart.
type MisreadCodes = &'static [RangeInclusive<u32>];

pub(super) enum Codec {
    Utf8,
    Utf32,
    Web(&'static Encoding, Differences, MisreadCodes),
    /// No library reads the set; only text that is all ASCII can be shown.
    Missing,
}

const JIS: Differences = &[
    ('\u{FF3C}', '\\'),
    ('\u{FF5E}', '\u{301C}'),
    ('\u{2225}', '\u{2016}'),
    ('\u{FF0D}', '\u{2212}'),
    ('\u{FFE0}', '\u{A2}'),
    ('\u{FFE1}', '\u{A3}'),
    ('\u{FFE2}', '\u{AC}'),
];
const GB2312: Differences = &[('\u{B7}', '\u{30FB}'), ('\u{2014}', '\u{2015}')];
const GREEK: Differences = &[('\u{2018}', '\u{2BD}'), ('\u{2019}', '\u{2BC}')];
const CP866: Differences = &[('\u{2116}', '\u{207F}'), ('\u{A4}', '\u{B2}')];
const KOI8U: Differences = &[('\u{2219}', '\u{2022}'), ('\u{45E}', '\u{255D}'), ('\u{40E}', '\u{256C}')];
const HEBREW: Differences = &[('\u{AF}', '\u{203E}')];
const EUCJPMS: Differences = &[('\u{A6}', '\u{FFE4}')];
const BIG5: Differences = &[
    ('\u{2215}', '\u{FF0F}'),
    ('\u{FE68}', '\u{FF3C}'),
    ('\u{FFE5}', '\u{A5}'),
    ('\u{2027}', '\u{2022}'),
    ('\u{FFE0}', '\u{A2}'),
    ('\u{FFE1}', '\u{A3}'),
    ('\u{FE51}', '\u{FF64}'),
    ('\u{AF}', '\u{203E}'),
    ('\u{FF5E}', '\u{223C}'),
    ('\u{2295}', '\u{2641}'),
    ('\u{2299}', '\u{2609}'),
];

/// Kana, Cyrillic and circled numbers, which the server has in another order.
const BIG5_MISREAD: MisreadCodes = &[0xC6A1..=0xC8FE];
/// Users' own characters, where the web has IBM's kanji.
const EUCJPMS_MISREAD: MisreadCodes = &[0xF9A1..=0xFCFE];
const UJIS_MISREAD: MisreadCodes = &[0xF9A1..=0xFCFE, 0x8F_A2B7..=0x8F_A2B7];
/// Private-use characters in the server's edition of the standard.
const GB18030_MISREAD: MisreadCodes = &[
    0xA3A0..=0xA3A0,
    0xA6D9..=0xA6DF,
    0xA6EC..=0xA6ED,
    0xA6F3..=0xA6F3,
    0xFE59..=0xFE59,
    0xFE61..=0xFE61,
    0xFE66..=0xFE67,
    0xFE6D..=0xFE6D,
    0xFE7E..=0xFE7E,
    0xFE90..=0xFE90,
    0xFEA0..=0xFEA0,
];
/// Control codes, where the web has Windows' punctuation.
const LATIN5_MISREAD: MisreadCodes = &[0x80..=0x9F];
/// The same, and the unused codes, on which decoders disagree.
const TIS620_MISREAD: MisreadCodes = &[0x80..=0xA0, 0xDB..=0xDE, 0xFC..=0xFF];

impl Codec {
    /// By the collation that identifies a [`Charset`](super::Charset).
    pub fn of(collation: u16) -> Self {
        let web = |encoding| Self::Web(encoding, &[], &[]);
        match collation {
            33 | 45 => Self::Utf8,
            60 => Self::Utf32,
            35 | 54 => web(encoding_rs::UTF_16BE),
            56 => web(encoding_rs::UTF_16LE),
            8 => web(encoding_rs::WINDOWS_1252),
            9 => web(encoding_rs::ISO_8859_2),
            41 => web(encoding_rs::ISO_8859_13),
            26 => web(encoding_rs::WINDOWS_1250),
            51 => web(encoding_rs::WINDOWS_1251),
            57 => web(encoding_rs::WINDOWS_1256),
            59 => web(encoding_rs::WINDOWS_1257),
            7 => web(encoding_rs::KOI8_R),
            39 => web(encoding_rs::MACINTOSH),
            19 => web(encoding_rs::EUC_KR),
            28 => web(encoding_rs::GBK),
            95 => web(encoding_rs::SHIFT_JIS),
            30 => Self::Web(encoding_rs::WINDOWS_1254, &[], LATIN5_MISREAD),
            18 => Self::Web(encoding_rs::WINDOWS_874, &[], TIS620_MISREAD),
            248 => Self::Web(encoding_rs::GB18030, &[], GB18030_MISREAD),
            1 => Self::Web(encoding_rs::BIG5, BIG5, BIG5_MISREAD),
            97 => Self::Web(encoding_rs::EUC_JP, EUCJPMS, EUCJPMS_MISREAD),
            12 => Self::Web(encoding_rs::EUC_JP, JIS, UJIS_MISREAD),
            13 => Self::Web(encoding_rs::SHIFT_JIS, JIS, &[]),
            24 => Self::Web(encoding_rs::GBK, GB2312, &[]),
            25 => Self::Web(encoding_rs::ISO_8859_7, GREEK, &[]),
            36 => Self::Web(encoding_rs::IBM866, CP866, &[]),
            22 => Self::Web(encoding_rs::KOI8_U, KOI8U, &[]),
            16 => Self::Web(encoding_rs::ISO_8859_8, HEBREW, &[]),
            _ => Self::Missing,
        }
    }

    /// Whether [`append`](Self::append) would give another character than the server does.
    pub fn misreads(&self, mut bytes: &[u8]) -> bool {
        let Self::Web(encoding, _, misread @ [_, ..]) = *self else { return false };
        let (is_single_byte, is_euc_jp) = (encoding.is_single_byte(), encoding == encoding_rs::EUC_JP);
        while let Some(&first) = bytes.first() {
            // A four-byte code of gb18030 is taken as two. Each ends in a digit, as no two-byte code does.
            let width = match first {
                _ if is_single_byte || first.is_ascii() => 1,
                0x8F if is_euc_jp => 3,
                _ => 2,
            };
            let Some(code) = bytes.split_off(..width) else { break };
            let code = code.iter().fold(0, |code, &byte| code << 8 | u32::from(byte));
            if misread.iter().any(|codes| codes.contains(&code)) {
                return true;
            }
        }
        false
    }

    /// Appends `bytes` as UTF-8. On failure `out` is as it was.
    pub fn append(&self, bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
        let start = out.len();
        let appended = match *self {
            Self::Utf8 => str::from_utf8(bytes).ok().map(|_| out.extend_from_slice(bytes)),
            Self::Utf32 => append_utf32(bytes, out),
            Self::Web(encoding, differences, _) => append_encoded(encoding, differences, bytes, out),
            Self::Missing => None,
        };
        if appended.is_none() {
            out.truncate(start);
        }
        appended
    }
}

fn push_char(character: char, out: &mut Vec<u8>) {
    out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
}

fn append_utf32(bytes: &[u8], out: &mut Vec<u8>) -> Option<()> {
    let (units, rest) = bytes.as_chunks::<4>();
    for unit in units {
        push_char(char::from_u32(u32::from_be_bytes(*unit))?, out);
    }
    rest.is_empty().then_some(())
}

fn append_encoded(
    encoding: &'static Encoding,
    differences: Differences,
    bytes: &[u8],
    out: &mut Vec<u8>,
) -> Option<()> {
    if differences.is_empty() {
        return append_text(encoding, bytes, out);
    }
    let mut text = Vec::new();
    append_text(encoding, bytes, &mut text)?;
    for character in str::from_utf8(&text).ok()?.chars() {
        let difference = differences.iter().find(|pair| pair.0 == character);
        push_char(difference.map_or(character, |pair| pair.1), out);
    }
    Some(())
}
