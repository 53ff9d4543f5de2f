//! Reads what a replica, Debezium or canal says about where it stopped.

use binlogscope_decode::{GtidSet, Operation};

/// A position, with its file unless the text does not name it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPosition {
    pub file: Option<String>,
    pub offset: u64,
}

/// All that a pasted error, status or offset says. Positions are the source's, but for `relay_start`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pasted {
    pub gtid: Option<String>,
    /// Where the failing event ends. It is 0 for an event that has no position of its own.
    pub event_end: Option<NamedPosition>,
    /// Where the reader would go on.
    pub start: Option<NamedPosition>,
    pub relay_start: Option<NamedPosition>,
    pub source_server_id: Option<u32>,
    pub error_code: Option<u32>,
    /// `schema.name`
    pub table: Option<String>,
    pub operation: Option<Operation>,
    /// Of error 1062: the key's values, joined by hyphens, and the key's name.
    pub duplicate: Option<(String, String)>,
    /// Whether the server says "source" and "replica", and so knows the statements with those words.
    pub has_new_words: bool,
    /// Whether further errors, at other places, follow the first.
    pub has_more_errors: bool,
}

const ROW_BORDER: &str = ". row ***";

/// What follows each occurrence of `key` as a whole word, past any quotes and separators.
fn rests<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    text.match_indices(key).filter_map(move |(at, _)| {
        let rest = &text[at + key.len()..];
        let stands_alone = !text[..at].ends_with(is_word) && !rest.starts_with(is_word);
        stands_alone.then(|| rest.trim_start_matches([' ', '\t', '"', '\'', ':', '=']))
    })
}

fn word(rest: &str) -> &str {
    rest.split(|end: char| end.is_whitespace() || ",;\"'}])".contains(end)).next().unwrap_or_default()
}

fn number(rest: &str) -> Option<u64> {
    word(rest).trim_start_matches("MY-").trim_end_matches('.').parse().ok()
}

fn is_file_name(word: &str) -> bool {
    let counter = word.rsplit_once('.').map_or("", |(_, counter)| counter);
    counter.len() >= 6 && counter.bytes().all(|byte| byte.is_ascii_digit())
}

fn number_of(text: &str, keys: &[&str]) -> Option<u64> {
    keys.iter().find_map(|key| rests(text, key).filter_map(number).find(|&number| number > 0))
}

fn file_of(text: &str, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| rests(text, key).map(word).find(|name| is_file_name(name))).map(String::from)
}

/// The first of these pairs of keys that the text has.
fn position_of(text: &str, pairs: &[[&str; 2]]) -> Option<NamedPosition> {
    pairs.iter().find_map(|&[file, offset]| {
        Some(NamedPosition { file: Some(file_of(text, &[file])?), offset: number_of(text, &[offset])? })
    })
}

/// A status that the client has printed as a table, as it prints it after `\G`.
fn upright(text: &str) -> Option<String> {
    let mut lines = text.lines().skip_while(|line| !line.contains("Relay_Log_Pos"));
    let heading = lines.next().filter(|line| line.contains("Relay_Log_File"))?;
    let separator = ['|', '\t'].into_iter().find(|&separator| heading.contains(separator))?;
    let mut fields = String::new();
    for line in lines.filter(|line| line.contains(separator)) {
        fields += ROW_BORDER;
        for (name, value) in heading.split(separator).zip(line.split(separator)) {
            fields += &format!("\n{}: {}", name.trim(), value.trim());
        }
    }
    Some(fields)
}

fn event_end(prose: &str) -> Option<NamedPosition> {
    let Some(offset) = rests(prose, "end_log_pos").find_map(number) else {
        // Debezium prints the event's header, and the file's name apart from it.
        let near = rests(prose, "near position").next().and_then(|rest| word(rest).rsplit_once('/'));
        let file = near.map(|(file, _)| file.into()).or_else(|| file_of(prose, &["file", "--verbose"]));
        return Some(NamedPosition { file, offset: number_of(prose, &["nextPosition"])? });
    };
    let keys = ["source log", "master log", "Relay_Source_Log_File", "Relay_Master_Log_File"];
    Some(NamedPosition { file: file_of(prose, &keys), offset })
}

fn start(fields: &str, prose: &str) -> Option<NamedPosition> {
    let pairs = [
        ["Relay_Source_Log_File", "Exec_Source_Log_Pos"],
        ["Relay_Master_Log_File", "Exec_Master_Log_Pos"],
        ["file", "pos"],
        ["journalName", "position"],
        ["logfileName", "logfileOffset"],
    ];
    let stopped = || position_of(&prose[prose.find("stopped at log")?..], &[["log", "position"]]);
    let bracketed = || {
        let (file, offset) = word(prose.split_once("binlog[")?.1).rsplit_once(':')?;
        Some(NamedPosition { file: Some(file.into()), offset: number(offset)? })
    };
    position_of(fields, &pairs).or_else(stopped).or_else(bracketed)
}

fn operation(prose: &str) -> Option<Operation> {
    let kind =
        word(rests(prose, "Could not execute").chain(rests(prose, "eventType")).next()?).to_lowercase();
    [
        ("write_rows", Operation::Insert),
        ("update_rows", Operation::Update),
        ("delete_rows", Operation::Delete),
    ]
    .into_iter()
    .find_map(|(name, operation)| kind.contains(name).then_some(operation))
}

fn duplicate(text: &str) -> Option<(String, String)> {
    let (entry, rest) = text.split_once("Duplicate entry '")?.1.split_once("' for key '")?;
    Some((entry.into(), rest.split('\'').next()?.rsplit('.').next()?.into()))
}

impl Pasted {
    pub fn read(text: &str) -> Self {
        // JSON inside JSON escapes its quotes, and chat programs curl them.
        let text = (text.replace("\\\"", "\"").replace("\\'", "'").replace('\r', "\n"))
            .replace(['\u{2018}', '\u{2019}'], "'")
            .replace(['\u{201C}', '\u{201D}'], "\"")
            .replace('\u{A0}', " ");
        let text = upright(&text).unwrap_or(text);
        // Of several channels, the one that has stopped.
        let has_error = |channel: &&str| number_of(channel, &["Last_SQL_Errno"]).is_some();
        let fields = text.split(ROW_BORDER).find(has_error).unwrap_or(&text);
        let prose = &fields.split_whitespace().collect::<Vec<_>>().join(" ");

        let is_one = |gtid: &&str| gtid.parse::<GtidSet>().is_ok_and(|set| set.count() == 1);
        let gtids =
            ["executing transaction", "Gtid", "\"gtid\""].into_iter().flat_map(|key| rests(prose, key));
        let event_end = event_end(prose);
        let is_other = |end: u64| event_end.as_ref().is_some_and(|first| first.offset != end);
        let codes = ["Last_SQL_Errno", "LAST_ERROR_NUMBER", "Error_code", "error code"];
        Self {
            gtid: gtids.map(word).find(is_one).map(String::from),
            has_more_errors: rests(&text, "end_log_pos").filter_map(number).any(is_other),
            event_end,
            start: start(fields, prose),
            relay_start: position_of(fields, &[["Relay_Log_File", "Relay_Log_Pos"]]),
            source_server_id: number_of(fields, &["Source_Server_Id", "Master_Server_Id"])
                .map(|id| id as u32),
            error_code: number_of(prose, &codes).map(|code| code as u32),
            table: rests(prose, "event on table")
                .next()
                .and_then(|rest| Some(rest.split_once(';')?.0.into())),
            operation: operation(prose),
            duplicate: duplicate(fields).or_else(|| duplicate(prose)),
            has_new_words: prose.contains("source log") || prose.contains("Relay_Source_Log_File"),
        }
    }

    /// Whether it names any place.
    pub fn has_place(&self) -> bool {
        self.gtid.is_some() || self.event_end.is_some() || self.start.is_some() || self.relay_start.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(file: &str, offset: u64) -> Option<NamedPosition> {
        Some(NamedPosition { file: Some(file.into()), offset })
    }

    #[test]
    fn offsets_of_cdc_readers_are_read() {
        for text in [
            r#"{"ts_sec":1,"file":"binlog.000003","pos":154,"gtids":"3e11fa47-71ca-11e1-9e33-c80aa9429562:1","event":2}"#,
            r#"{"value":"{\"file\":\"binlog.000003\",\"pos\":154}"}"#,
            "Last offset stored = {transaction_id=null, ts_sec=1, file=binlog.000003, pos=154, server_id=1}",
            "{\n  \"pos\": 154,\n  \"file\": \"binlog.000003\"\n}",
            "EntryPosition[included=false,journalName=binlog.000003,position=154,serverId=1,gtid=,timestamp=1]",
            r#"{"postion":{"gtid":"","included":false,"journalName":"binlog.000003","position":154}}"#,
            "binlog[binlog.000003:154] , name[shop,t] , eventType : UPDATE",
            "slave SQL thread aborted. We stopped at log \u{2018}binlog.000003\u{2019}\r\nposition 154.",
        ] {
            let pasted = Pasted::read(text);
            assert_eq!((pasted.start, pasted.gtid), (at("binlog.000003", 154), None), "{text}");
        }
    }

    #[test]
    fn the_stopped_one_of_several_channels_counts() {
        let text = "Relay_Log_File\tRelay_Log_Pos\tLast_SQL_Errno\nrelay-a.000002\t4\t0\nrelay-b.000007\t320\t1032\n";
        let pasted = Pasted::read(text);
        assert_eq!((pasted.relay_start, pasted.error_code), (at("relay-b.000007", 320), Some(1032)));
    }
}
