use clawfin_spatial::Flaw;

/// Why a call was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position or a radius is impossible.
    #[error(transparent)]
    Shape(#[from] Flaw),
    /// No body has this id: it was despawned, or never existed.
    #[error("no body has the id {0}")]
    UnknownId(u64),
    /// Columns that describe the same circles differ in length.
    #[error("the x, y and radius columns must have one length, but have {0:?}")]
    Lengths([usize; 3]),
    /// The index refused the bodies.
    #[error(transparent)]
    Index(#[from] clawfin_spatial::Error),
}
