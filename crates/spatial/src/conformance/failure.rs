use crate::Error;
use std::fmt::Debug;

/// The first answer that was wrong.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(pub(super) String);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(format!("a valid call was refused: {error}"))
    }
}

pub(super) fn same<T: PartialEq + Debug>(
    what: &str,
    query: &dyn Debug,
    found: &[T],
    expected: &[T],
) -> Result<(), Failure> {
    let Some(at) =
        (0..found.len().max(expected.len())).find(|&at| found.get(at) != expected.get(at))
    else {
        return Ok(());
    };
    let (found, expected) = (found.get(at), expected.get(at));
    Err(Failure(format!(
        "{what} for {query:?} went wrong at result {at}: expected {expected:?}, but found {found:?}"
    )))
}
