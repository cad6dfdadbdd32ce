//! Records an ocean's calls: into a [`Replay`], or as a stream of bytes for a file that grows.

use crate::call::{Call, Stretch};
use crate::memory::check_memory_to_record;
use crate::recorder::{Recorder, Sink};
use crate::{Error, Ocean, Replay};
use clawfin_store::file::Writer;
use std::mem::take;

/// The hash is noted whenever the tick is a multiple of this.
const CHECKPOINT_TICKS: u64 = 60;

impl Ocean {
    /// Starts a [`Replay`] from the present state, in place of any that was being recorded.
    ///
    /// It grows by about a byte a tick, 17 for each change of a player's input, and a whole snapshot for
    /// each [`restore`](Self::restore). So under rollback, record an ocean that gets only the confirmed
    /// inputs. It fails only if the system has no room for a large ocean's snapshot.
    pub fn start_recording(&mut self) -> Result<(), Error> {
        let Replay { start, stretch } = self.empty_replay()?;
        self.recording = Some(Recorder { stretch, sink: Sink::Replay(start.into()) });
        Ok(())
    }

    /// Ends the recording from [`start_recording`](Self::start_recording), if there is one, and returns it.
    pub fn stop_recording(&mut self) -> Option<Replay> {
        match self.end_recording_if(|sink| matches!(sink, Sink::Replay(_)))? {
            Recorder { stretch, sink: Sink::Replay(start) } => {
                Some(Replay { start: *start, stretch })
            }
            _ => None,
        }
    }

    /// Like [`start_recording`](Self::start_recording), for a file that is written as the game goes, so that a
    /// crash loses at most the ticks since the last checkpoint. Returns the start of the file.
    ///
    /// ```
    /// use clawfin_fish::{Ocean, Replay, Settings};
    ///
    /// let mut ocean = Ocean::new(Settings::new(100))?;
    /// let mut file = ocean.start_streaming()?;
    /// for _ in 0..100 {
    ///     ocean.step();
    ///     file.extend(ocean.take_streamed());
    /// }
    /// assert_eq!(Replay::from_bytes(&file)?.ticks(), 60);
    /// file.extend(ocean.stop_streaming());
    /// assert_eq!(Replay::from_bytes(&file)?.ticks(), 100);
    /// # Ok::<(), clawfin_fish::Error>(())
    /// ```
    pub fn start_streaming(&mut self) -> Result<Vec<u8>, Error> {
        let replay = self.empty_replay()?;
        let sink = Sink::Stream(Writer::default());
        self.recording = Some(Recorder { stretch: Stretch::default(), sink });
        Ok(replay.to_bytes())
    }

    /// The bytes to append to the [stream's](Self::start_streaming) file. There are new ones after every 60th tick.
    #[must_use = "the file needs these bytes"]
    pub fn take_streamed(&mut self) -> Vec<u8> {
        match &mut self.recording {
            Some(Recorder { sink: Sink::Stream(bytes), .. }) => take(bytes).into_bytes(),
            _ => Vec::new(),
        }
    }

    /// Ends the [stream](Self::start_streaming), if there is one, and returns the rest of its file.
    #[must_use = "the file needs these bytes"]
    pub fn stop_streaming(&mut self) -> Vec<u8> {
        match self.end_recording_if(|sink| matches!(sink, Sink::Stream(_))) {
            Some(Recorder { sink: Sink::Stream(bytes), .. }) => bytes.into_bytes(),
            _ => Vec::new(),
        }
    }

    /// The present state, and its checkpoint.
    fn empty_replay(&self) -> Result<Replay, Error> {
        check_memory_to_record(self.fish().len())?;
        let (start, mut stretch) = (self.snapshot(), Stretch::default());
        stretch.has_own_behaviour = start.has_own_behaviour();
        stretch.push(Call::Checkpoint { tick: self.ticks(), hash: self.hash() });
        Ok(Replay { start, stretch })
    }

    fn end_recording_if(&mut self, is_meant: fn(&Sink) -> bool) -> Option<Recorder> {
        self.recording.as_mut().filter(|recording| is_meant(&recording.sink))?.stretch.is_last =
            true;
        self.record_checkpoint();
        self.recording.take()
    }

    pub(crate) fn record(&mut self, call: Call) {
        if let Some(recording) = &mut self.recording {
            recording.stretch.push(call);
        }
    }

    pub(crate) fn record_step(&mut self) {
        self.record(Call::Step);
        if self.ticks().is_multiple_of(CHECKPOINT_TICKS) {
            self.record_checkpoint();
        }
    }

    fn record_checkpoint(&mut self) {
        let Some(Recorder { stretch, sink }) = &mut self.recording else { return };
        stretch.push(Call::Checkpoint { tick: self.state.ticks, hash: self.state.hash() });
        if let Sink::Stream(bytes) = sink {
            bytes.part(|part| take(stretch).write(part));
        }
    }

    pub(crate) fn note_behaviour(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.stretch.has_own_behaviour = true;
        }
    }
}
