//! A snapshot, and all that happened after it. `docs/formats.md` describes the file.

use crate::call::{Call, Stretch};
use crate::formats::REPLAY;
use crate::{Error, Ocean, Snapshot};
use clawfin_store::file::{Reader, require, split_parts, version};

/// A game that can be played again: a snapshot, every call that changed the ocean since, and a hash for
/// each second.
///
/// ```
/// use clawfin_fish::{Ocean, Replay, Settings};
///
/// let mut ocean = Ocean::new(Settings::new(100))?;
/// ocean.start_recording()?;
/// let player = ocean.join(0)?;
/// ocean.steer(player, [1.0, 0.0], 1.0)?;
/// (0..100).for_each(|_| ocean.step());
/// let file = ocean.stop_recording().unwrap().to_bytes();
///
/// let replay = Replay::from_bytes(&file)?;
/// let mut again = Ocean::from(replay.start().clone());
/// let mut playback = replay.playback();
/// while playback.step(&mut again)? {}
/// assert_eq!(again.hash(), ocean.hash());
/// # Ok::<(), clawfin_fish::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    pub(crate) start: Snapshot,
    pub(crate) stretch: Stretch,
}

impl Replay {
    /// The ocean as it was when the recording started.
    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    /// The number of ticks that it plays.
    pub fn ticks(&self) -> u64 {
        self.stretch.ticks
    }

    /// Whether the game had a [heading rule](Ocean::set_heading_rule) or an [eating rule](Ocean::set_eating_rule)
    /// of its own. A replay cannot hold those, so the ocean that plays it must be given them again.
    pub fn has_own_behaviour(&self) -> bool {
        self.stretch.has_own_behaviour
    }

    /// Whether it goes on to where the recording was stopped. A [stream](Ocean::start_streaming) from a program
    /// that crashed, or that still runs, does not.
    pub fn is_complete(&self) -> bool {
        self.stretch.is_last
    }

    /// Plays it from the [`start`](Self::start).
    pub fn playback(&self) -> Playback<'_> {
        Playback { calls: Reader::new(self.stretch.calls.as_bytes()), agreed: None }
    }

    /// The replay as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        REPLAY.write(|file| self.stretch.write(self.start.write(file)))
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes) or from a [stream](Ocean::start_streaming), of this release
    /// or an earlier one. Of a stream that was cut short, it takes all up to the last checkpoint.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let ((envelope, mut parts), version) = (split_parts(bytes), version(bytes));
        let mut stretch = Stretch::default();
        let mut start = REPLAY.read(envelope, |file| {
            let start = Snapshot::read(file, version)?;
            stretch.read_on(file, version).map(|()| start)
        })?;
        while !stretch.is_last {
            let Some(mut part) = parts.part()? else { break };
            stretch.read_on(&mut part, version)?;
            require(part.is_empty(), "there is more in it than it declares")?;
        }
        require(!stretch.is_last || parts.is_empty(), "there are bytes after its end")?;
        // Version 1 has one flag, for the whole game.
        start.has_own_behaviour |= version == 1 && stretch.has_own_behaviour;
        start.check_memory().map(|()| Self { start, stretch })
    }
}

/// A place in a [`Replay`].
#[derive(Clone, Debug)]
pub struct Playback<'a> {
    calls: Reader<'a>,
    /// The tick of the last checkpoint.
    agreed: Option<u64>,
}

impl Playback<'_> {
    /// Makes the recorded calls on `ocean`, up to and including the next tick. Returns `false` once none
    /// is left, and every checkpoint has agreed.
    ///
    /// `ocean` must start as the replay's [`start`](Replay::start). After an error, it is as far as it got.
    pub fn step(&mut self, ocean: &mut Ocean) -> Result<bool, Error> {
        while !self.calls.is_empty() {
            let (tick, agreed) = (ocean.ticks(), self.agreed);
            let diverged = |cause: String| Error::Diverged { tick, agreed, cause };
            match Call::read(&mut self.calls)? {
                Call::Step => {
                    ocean.step();
                    return Ok(true);
                }
                Call::Checkpoint { tick, hash }
                    if (tick, hash) == (ocean.ticks(), ocean.hash()) =>
                {
                    self.agreed = Some(tick);
                }
                Call::Checkpoint { tick, hash } => {
                    let found = ocean.hash();
                    let cause = format!(
                        "the checkpoint has the hash {hash:016x}, but the ocean has {found:016x}"
                    );
                    return Err(Error::Diverged { tick, agreed, cause });
                }
                edit => edit
                    .make(ocean)
                    .map_err(|error| diverged(format!("a call was refused: {error}")))?,
            }
        }
        Ok(false)
    }
}

impl Call {
    fn make(self, ocean: &mut Ocean) -> Result<(), Error> {
        match self {
            Self::Step | Self::Checkpoint { .. } => {}
            Self::Spawn(position, radius, tag) => _ = ocean.spawn(position, radius, tag)?,
            Self::Despawn(id) => _ = ocean.despawn(id)?,
            Self::Refill => ocean.refill(),
            Self::SetPosition(id, position) => ocean.set_position(id, position)?,
            Self::SetRadius(id, radius) => ocean.set_radius(id, radius)?,
            Self::SetSpecies(id, species) => ocean.set_species(id, species)?,
            Self::Join(position, radius, tag) => _ = ocean.join_at(position, radius, tag)?,
            Self::Steer(player, input) => ocean.set_input(player, input)?,
            Self::Respawn(player) => _ = ocean.respawn(player)?,
            Self::Leave(player) => ocean.leave(player)?,
            Self::Restore(snapshot) => ocean.restore(&snapshot),
            Self::SetOrigin(origin) => ocean.set_origin(origin)?,
        }
        Ok(())
    }
}
