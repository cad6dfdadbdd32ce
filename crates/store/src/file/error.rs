use clawfin_core::BadValue;
use std::fmt::Display;

/// Why a file was refused: it is truncated, damaged, of another kind, or from a newer release.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the file is {reason}")]
pub struct BadFile {
    reason: String,
    /// The code of a sound file of another kind, and the name of the kind that was expected.
    pub(super) other_kind: Option<([u8; 4], &'static str)>,
}

impl BadFile {
    /// `reason` ends the sentence "the file is …".
    #[cold]
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), other_kind: None }
    }

    /// A file whose contents are impossible.
    #[cold]
    pub fn damaged(cause: impl Display) -> Self {
        Self::new(format!("damaged: {cause}"))
    }

    /// Says that the cause is in this [column](super::Writer::column).
    #[must_use]
    pub fn in_column(self, name: &str) -> Self {
        // A name from a damaged file may hold anything.
        let name: String = name.escape_debug().take(64).collect();
        Self::new(format!("{}, in the column `{name}`", self.reason))
    }

    /// The end of the sentence "the file is …".
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

impl From<BadValue> for BadFile {
    fn from(refused: BadValue) -> Self {
        match refused.value.as_str() {
            "unknown" => Self::new(format!(
                "from a newer release: this one has no setting `{}`",
                refused.name
            )),
            _ => Self::damaged(refused),
        }
    }
}

/// Refuses a file as damaged, unless `holds`.
#[inline]
pub fn require(holds: bool, otherwise: &str) -> Result<(), BadFile> {
    if holds { Ok(()) } else { Err(BadFile::damaged(otherwise)) }
}
