/// An enum whose values have a name for people. The page's copy of the names is generated from these.
pub trait Labelled: Copy + PartialEq + 'static {
    const LABELS: &[(Self, &str)];

    fn label(self) -> &'static str {
        Self::LABELS.iter().find(|(value, _)| *value == self).map_or("", |(_, label)| label)
    }
}
