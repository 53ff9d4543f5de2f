/// The bits of `sql_mode`, some of which change how text is split into tokens and what types mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SqlMode(pub u64);

impl SqlMode {
    pub const REAL_AS_FLOAT: Self = Self(1);
    pub const ANSI_QUOTES: Self = Self(1 << 2);
    pub const NO_BACKSLASH_ESCAPES: Self = Self(1 << 20);
    /// The modes that MySQL 8.0 removed. None of them changes what a statement does to rows.
    pub const REMOVED_IN_MYSQL_8: Self = Self(0x1003_FF00);
    /// No mode of a server: the text is for MySQL, which takes `/*M! ... */` for a plain comment.
    pub const FOR_MYSQL: Self = Self(1 << 63);

    pub fn has(self, mode: Self) -> bool {
        self.0 & mode.0 != 0
    }
}
