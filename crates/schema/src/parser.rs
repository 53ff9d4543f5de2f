use std::ops::{Deref, DerefMut};

use binlogscope_decode::value::Charset;
use binlogscope_sql::{SqlMode, Tokens};

use crate::collation::Collation;
use crate::definition::TableName;

/// The tokens of one statement, and the database that its unqualified names belong to.
#[derive(Clone)]
pub(crate) struct Parser<'a> {
    tokens: Tokens<'a>,
    pub database: &'a str,
}

impl<'a> Deref for Parser<'a> {
    type Target = Tokens<'a>;

    fn deref(&self) -> &Tokens<'a> {
        &self.tokens
    }
}

impl DerefMut for Parser<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.tokens
    }
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, database: &'a str, mode: SqlMode) -> Self {
        let mut tokens = Tokens::new(text.as_bytes(), mode);
        tokens.skip_statement_settings();
        Self { tokens, database }
    }

    pub(crate) fn table_name(&mut self) -> Option<TableName> {
        self.take(".");
        let first = self.name()?;
        Some(if self.take(".") {
            TableName { schema: first, name: self.name()? }
        } else {
            TableName { schema: self.database.to_owned(), name: first }
        })
    }

    /// A column's name, without the table and the database that may stand before it.
    pub(crate) fn column_name(&mut self) -> Option<String> {
        let mut name = self.name()?;
        while self.take(".") {
            name = self.name()?;
        }
        Some(name)
    }

    /// Takes `CHARACTER SET name` or `COLLATE name` if one comes next, and notes what it names.
    pub(crate) fn take_charset(
        &mut self,
        charset: &mut Option<Charset>,
        collation: &mut Option<Collation>,
    ) -> bool {
        let is_collation = self.take("COLLATE");
        if !is_collation && !self.take_any(&["CHARACTER SET", "CHAR SET", "CHARSET"]) {
            return false;
        }
        self.take("=");
        // A collation's name starts with its set's. MariaDB's `uca1400_ai_ci` belongs to whichever applies.
        let name = self.name().unwrap_or_default();
        *charset = name.split('_').next().and_then(Charset::from_name).or(*charset);
        *collation = if is_collation {
            Some(Collation::from_name(&name))
        } else {
            collation.or(charset.map(Collation::default_of))
        };
        true
    }
}
