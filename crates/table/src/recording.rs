//! A game's inputs, tick by tick, with hashes to tell where a replay first differs.

use crate::plain::Plain;
use clawfin_store::file::{BadFile, Format, require};

const RECORDING: Format = Format::new(*b"RCRD", "a recording of a game's inputs", 1);

/// The start of a game, and its inputs for every tick since.
///
/// ```
/// use clawfin_table::Recording;
///
/// let step = |state: &mut u64, inputs: &[u8]| *state += inputs.iter().map(|&input| u64::from(input)).sum::<u64>();
///
/// let (mut state, mut recording) = (0, Recording::new(Vec::new()));
/// for inputs in [&[1, 2][..], &[], &[3]] {
///     step(&mut state, inputs);
///     recording.record(inputs, Some(state));
/// }
///
/// let (mut again, recording) = (0, Recording::<u8>::from_bytes(&recording.to_bytes())?);
/// for tick in recording.playback() {
///     step(&mut again, tick.inputs());
///     tick.check(|| again)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Recording<I> {
    start: Vec<u8>,
    inputs: Vec<I>,
    ticks: Vec<Tick>,
}

#[derive(Clone, Copy, Debug)]
struct Tick {
    /// Of its inputs, and all before them.
    end: usize,
    hash: Option<u64>,
}

impl<I: Plain> Recording<I> {
    /// `start` is whatever makes the game as it is now, such as a table's bytes or a seed.
    pub fn new(start: Vec<u8>) -> Self {
        Self { start, inputs: Vec::new(), ticks: Vec::new() }
    }

    /// The bytes that it was [made](Self::new) with.
    pub fn start(&self) -> &[u8] {
        &self.start
    }

    /// The number of ticks.
    pub fn ticks(&self) -> u64 {
        self.ticks.len() as u64
    }

    /// Adds a tick that had these inputs. With the game's `hash` after it, the tick is a *checkpoint*. Make every
    /// tick one to learn exactly where a replay differs, or fewer to save the time of the hash.
    pub fn record(&mut self, inputs: &[I], hash: Option<u64>) {
        self.inputs.extend_from_slice(inputs);
        self.ticks.push(Tick { end: self.inputs.len(), hash });
    }

    /// Forgets all but the first so many ticks, as when the game rolls back.
    pub fn truncate(&mut self, ticks: u64) {
        self.ticks.truncate(usize::try_from(ticks).unwrap_or(usize::MAX));
        self.inputs.truncate(self.ticks.last().map_or(0, |last| last.end));
    }

    /// Each tick in turn.
    pub fn playback(&self) -> impl ExactSizeIterator<Item = RecordedTick<'_, I>> {
        (0..self.ticks.len()).map(|nth| RecordedTick { recording: self, nth })
    }

    /// The recording as a file.
    pub fn to_bytes(&self) -> Vec<u8> {
        RECORDING.write(|file| {
            file.put(I::CODE).bytes(&self.start).list(self.playback(), |file, tick| {
                file.list(tick.inputs(), |file, &input| file.put(input)).put(tick.hash())
            });
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BadFile> {
        RECORDING.read(bytes, |file| {
            if file.get::<u32>()? != I::CODE {
                let own = std::any::type_name::<I>();
                return Err(BadFile::new(format!(
                    "for another game: its inputs have another type than {own}"
                )));
            }
            let mut recording = Self::new(file.bytes()?.into());
            for _ in 0..file.count()? {
                let count = file.count()?;
                // Inputs that take no bytes could otherwise be countless.
                require(recording.inputs.len() + count <= bytes.len(), "it has too many inputs")?;
                for _ in 0..count {
                    recording.inputs.push(file.get()?);
                }
                recording.record(&[], file.get()?);
            }
            Ok(recording)
        })
    }
}

/// One tick of a [`Recording`].
#[derive(Clone, Copy, Debug)]
pub struct RecordedTick<'a, I> {
    recording: &'a Recording<I>,
    nth: usize,
}

impl<'a, I> RecordedTick<'a, I> {
    /// Its number: 1 for the first that was recorded.
    pub fn number(&self) -> u64 {
        self.nth as u64 + 1
    }

    /// Its inputs, in the order that they were given.
    pub fn inputs(&self) -> &'a [I] {
        let Recording { inputs, ticks, .. } = self.recording;
        &inputs[ticks[..self.nth].last().map_or(0, |before| before.end)..ticks[self.nth].end]
    }

    /// The game's hash after it, if it is a checkpoint.
    pub fn hash(&self) -> Option<u64> {
        self.recording.ticks[self.nth].hash
    }

    /// If this is a checkpoint, asks for the `hash` of the game that has just played it, and compares the two.
    pub fn check(&self, hash: impl FnOnce() -> u64) -> Result<(), Diverged> {
        let Some(recorded) = self.hash() else { return Ok(()) };
        let found = hash();
        if found == recorded {
            return Ok(());
        }
        let before = self.recording.ticks[..self.nth].iter().rposition(|tick| tick.hash.is_some());
        Err(Diverged {
            tick: self.number(),
            agreed: before.map(|nth| nth as u64 + 1),
            recorded,
            found,
        })
    }
}

/// A replay does not play as it was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the replay differs at tick {tick}: the checkpoint has the hash {recorded:016x}, but the game has {found:016x}{}",
    agreed.map(|tick| format!("; it last agreed at tick {tick}")).unwrap_or_default()
)]
#[non_exhaustive]
pub struct Diverged {
    /// The [number](RecordedTick::number) of the checkpoint that differs.
    pub tick: u64,
    /// That of the checkpoint before it, if there is one.
    pub agreed: Option<u64>,
    /// The hash in the recording.
    pub recorded: u64,
    /// The hash of the game.
    pub found: u64,
}
