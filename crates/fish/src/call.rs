//! The calls that a replay holds, and their bytes.

use crate::snapshot::read_input;
use crate::state::check_origin;
use crate::{PlayerId, Snapshot};
use clawfin_store::file::{BadFile, Reader, Writer};

/// The calls of a replay, or of one part of its file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stretch {
    /// As they are in a file, which is a tenth of their size as [`Call`]s.
    pub(crate) calls: Writer,
    pub(crate) ticks: u64,
    pub(crate) has_own_behaviour: bool,
    /// Whether the recording ended with these.
    pub(crate) is_last: bool,
}

/// One entry of a replay.
pub(crate) enum Call {
    Step,
    Checkpoint { tick: u64, hash: u64 },
    Spawn([f32; 2], f32, u64),
    Despawn(u64),
    Refill,
    SetPosition(u64, [f32; 2]),
    SetRadius(u64, f32),
    SetSpecies(u64, u8),
    Join([f32; 2], f32, u64),
    Steer(PlayerId, [f32; 2]),
    Respawn(PlayerId),
    Leave(PlayerId),
    Restore(Box<Snapshot>),
    SetOrigin([f64; 2]),
}

impl Stretch {
    pub(crate) fn push(&mut self, call: Call) {
        self.ticks += u64::from(matches!(call, Call::Step));
        call.write(&mut self.calls);
    }

    pub(crate) fn write(&self, file: &mut Writer) {
        file.put(self.has_own_behaviour).bytes(self.calls.as_bytes()).put(self.is_last);
    }

    /// Adds the stretch that comes next in a file.
    pub(crate) fn read_on(&mut self, file: &mut Reader<'_>, version: u32) -> Result<(), BadFile> {
        self.has_own_behaviour |= file.get::<bool>()?;
        let calls = file.bytes()?;
        let mut unread = Reader::new(calls);
        while !unread.is_empty() {
            self.ticks += u64::from(matches!(Call::read(&mut unread)?, Call::Step));
        }
        self.calls.raw(calls);
        self.is_last = version == 1 || file.get()?;
        Ok(())
    }
}

impl Call {
    fn write(self, file: &mut Writer) -> &mut Writer {
        match self {
            Self::Step => file.put(0_u8),
            Self::Checkpoint { tick, hash } => file.put(1_u8).put(tick).put(hash),
            Self::Spawn(position, radius, tag) => file.put(2_u8).put(position).put(radius).put(tag),
            Self::Despawn(id) => file.put(3_u8).put(id),
            Self::Refill => file.put(4_u8),
            Self::SetPosition(id, position) => file.put(5_u8).put(id).put(position),
            Self::SetRadius(id, radius) => file.put(6_u8).put(id).put(radius),
            Self::SetSpecies(id, species) => file.put(7_u8).put(id).put(species),
            Self::Join(position, radius, tag) => file.put(8_u8).put(position).put(radius).put(tag),
            Self::Steer(player, input) => file.put(9_u8).put(player.0).put(input),
            Self::Respawn(player) => file.put(10_u8).put(player.0),
            Self::Leave(player) => file.put(11_u8).put(player.0),
            Self::Restore(snapshot) => snapshot.write_state(file.put(12_u8)),
            Self::SetOrigin(origin) => file.put(13_u8).put(origin),
        }
    }

    pub(crate) fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        Ok(match file.get::<u8>()? {
            0 => Self::Step,
            1 => Self::Checkpoint { tick: file.get()?, hash: file.get()? },
            2 => Self::Spawn(file.get()?, file.get()?, file.get()?),
            3 => Self::Despawn(file.get()?),
            4 => Self::Refill,
            5 => Self::SetPosition(file.get()?, file.get()?),
            6 => Self::SetRadius(file.get()?, file.get()?),
            7 => Self::SetSpecies(file.get()?, file.get()?),
            8 => Self::Join(file.get()?, file.get()?, file.get()?),
            9 => Self::Steer(PlayerId(file.get()?), read_input(file)?),
            10 => Self::Respawn(PlayerId(file.get()?)),
            11 => Self::Leave(PlayerId(file.get()?)),
            12 => Self::Restore(Snapshot::read_state(file)?.into()),
            13 => Self::SetOrigin(check_origin(file.get()?)?),
            code => {
                return Err(BadFile::new(format!(
                    "from a newer release: this one has no call {code}"
                )));
            }
        })
    }
}
