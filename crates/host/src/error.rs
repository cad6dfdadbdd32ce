use clawfin::BadValue;
use clawfin::file::BadFile;
use clawfin::{ai, claw, crowd, fish, physics, spatial};

/// What a host's call gives.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a call was refused.
#[derive(Debug)]
pub struct Error {
    /// For programs.
    pub kind: Kind,
    /// For people.
    pub message: String,
    /// For [`Kind::NoRoom`], the length that the buffer needs.
    pub needed: Option<u64>,
}

/// The kinds of refusal that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// An argument or a setting is impossible.
    BadArgument,
    /// An id or a key names nothing.
    UnknownId,
    /// The results do not fit the caller's buffer.
    NoRoom,
    /// Bytes are not a snapshot that this release reads, or that a host can play.
    BadFile,
}

impl Error {
    /// An error of this kind.
    pub fn new(kind: Kind, message: impl ToString) -> Self {
        Self { kind, message: message.to_string(), needed: None }
    }

    /// The buffer called `name` is too short.
    pub fn no_room(name: &str, capacity: usize, needed: u64) -> Self {
        let message = format!("`{name}` has room for {capacity}, but needs {needed}");
        Self { needed: Some(needed), ..Self::new(Kind::NoRoom, message) }
    }

    /// Puts `outer` before the name that the message starts with, or else before the message.
    #[must_use]
    pub fn within(self, outer: &str) -> Self {
        let message = match self.message.strip_prefix('`') {
            Some(rest) if rest.starts_with(['`', '[']) => format!("`{outer}{rest}"),
            Some(rest) => format!("`{outer}.{rest}"),
            None => format!("`{outer}`: {}", self.message),
        };
        Self { message, ..self }
    }

    /// Says which entry of a batch is at fault.
    #[must_use]
    pub fn at(self, batch: &str, nth: usize) -> Self {
        Self::new(self.kind, format!("{batch}[{nth}]: {}", self.message))
    }
}

impl From<BadValue> for Error {
    fn from(refusal: BadValue) -> Self {
        Self::new(Kind::BadArgument, refusal)
    }
}

impl From<BadFile> for Error {
    fn from(error: BadFile) -> Self {
        Self::new(
            Kind::BadFile,
            error
                .naming(&[claw::FORMATS, crowd::FORMATS, fish::FORMATS, physics::FORMATS].concat()),
        )
    }
}

impl From<spatial::Error> for Error {
    fn from(error: spatial::Error) -> Self {
        match error {
            spatial::Error::UnknownKey(_) => Self::new(Kind::UnknownId, error),
            _ => Self::new(Kind::BadArgument, error),
        }
    }
}

impl From<ai::Error> for Error {
    fn from(error: ai::Error) -> Self {
        Self::new(Kind::BadArgument, error)
    }
}

impl From<physics::Error> for Error {
    fn from(error: physics::Error) -> Self {
        match error {
            physics::Error::UnknownId(_) => Self::new(Kind::UnknownId, error),
            physics::Error::BadFile(cause) => cause.into(),
            _ => Self::new(Kind::BadArgument, error),
        }
    }
}

impl From<crowd::Error> for Error {
    fn from(error: crowd::Error) -> Self {
        use crowd::Error::{BadFile, UnknownAgent, UnknownField, World};
        match error {
            UnknownAgent(_) | UnknownField(_) => Self::new(Kind::UnknownId, error),
            BadFile(cause) => cause.into(),
            World(cause) => cause.into(),
            _ => Self::new(Kind::BadArgument, error),
        }
    }
}

impl From<fish::Error> for Error {
    fn from(error: fish::Error) -> Self {
        use fish::Error::{BadFile, UnknownId, UnknownPlayer};
        match error {
            UnknownId(_) | UnknownPlayer(_) => Self::new(Kind::UnknownId, error),
            BadFile(cause) => cause.into(),
            _ => Self::new(Kind::BadArgument, error),
        }
    }
}

impl From<claw::Error> for Error {
    fn from(error: claw::Error) -> Self {
        match error {
            claw::Error::BadFile(cause) => cause.into(),
            _ => Self::new(Kind::BadArgument, error),
        }
    }
}
