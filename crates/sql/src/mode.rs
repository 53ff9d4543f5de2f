/// The bits of `sql_mode`, some of which change how text is split into tokens and what types mean.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SqlMode(pub u64);

impl SqlMode {
    pub const REAL_AS_FLOAT: Self = Self(1);
    pub const ANSI_QUOTES: Self = Self(1 << 2);
    pub const NO_BACKSLASH_ESCAPES: Self = Self(1 << 20);

    pub fn has(self, mode: Self) -> bool {
        self.0 & mode.0 != 0
    }
}
