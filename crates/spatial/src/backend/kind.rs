//! The names of the built-in backends.

use std::fmt;
use std::str::FromStr;

/// A built-in [`Broadphase`](crate::broadphase::Broadphase). All give the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// A uniform grid that sizes itself. The fastest when most things move.
    #[default]
    Grid,
    /// An R*-tree. Slower to build and to search, but indifferent to how the items are spread.
    RTree,
    /// Tests everything against everything: the oracle for the others.
    Brute,
}

impl Backend {
    /// Every built-in backend.
    pub const ALL: &[Self] = &[Self::Grid, Self::RTree, Self::Brute];

    /// `grid`, `rtree` or `brute`, as [`FromStr`] reads them.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Grid => "grid",
            Self::RTree => "rtree",
            Self::Brute => "brute",
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = crate::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|backend| backend.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| crate::Error::UnknownBackend(name.to_owned()))
    }
}
