//! Writes an ocean's replay as it goes, so that the file of a killed run plays up to its last checkpoint.

use crate::output::{Failures, Output};
use anyhow::{Context, Result};
use clawfin::fish::Ocean;
use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// A power cut loses about this much more than a kill does.
const SYNC_EVERY: Duration = Duration::from_secs(1);

/// It does nothing if there is no `--record`, or once that has failed.
pub(crate) struct Recorder<'a>(Option<Tape<'a>>);

struct Tape<'a> {
    output: Output<'a>,
    sink: Box<dyn Write + Send>,
    syncer: Option<Syncer>,
}

impl<'a> Recorder<'a> {
    /// Fails only if there is no memory to record in.
    pub(crate) fn start(
        ocean: &mut Ocean,
        output: Option<Output<'a>>,
        failures: &mut Failures,
    ) -> Result<Self> {
        let Some(output) = output else { return Ok(Self(None)) };
        let start = ocean.start_streaming()?;
        Ok(Self(failures.note(Tape::new(output, &start))))
    }

    pub(crate) fn is_writing(&self) -> bool {
        self.0.is_some()
    }

    /// For after each tick.
    pub(crate) fn follow(&mut self, ocean: &mut Ocean, failures: &mut Failures) {
        let bytes = ocean.take_streamed();
        if !bytes.is_empty() {
            self.0.take_if(|tape| failures.note(tape.append(&bytes)).is_none());
        }
    }

    pub(crate) fn finish(self, ocean: &mut Ocean) -> Result<()> {
        let rest = ocean.stop_streaming();
        let Some(mut tape) = self.0 else { return Ok(()) };
        tape.append(&rest)?;
        tape.syncer.map_or(Ok(()), Syncer::finish).with_context(|| tape.output.failure())
    }
}

impl<'a> Tape<'a> {
    /// An old file is replaced only by one that plays.
    fn new(output: Output<'a>, start: &[u8]) -> Result<Self> {
        if !output.is_file() {
            let mut tape = Self { output, sink: output.stream()?, syncer: None };
            return tape.append(start).map(|()| tape);
        }
        let file = output.replace(|file| file.write_all(start))?;
        let syncer = Syncer::new(&file).with_context(|| output.failure())?;
        Ok(Self { output, sink: Box::new(file), syncer: Some(syncer) })
    }

    fn append(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.sink.write_all(bytes).and_then(|()| self.sink.flush());
        written.with_context(|| self.output.failure())
    }
}

/// A thread that takes a file to the disk, so that no tick waits for that.
struct Syncer {
    stop: Sender<()>,
    thread: JoinHandle<io::Result<()>>,
}

impl Syncer {
    fn new(file: &File) -> io::Result<Self> {
        let (file, (stop, stopped)) = (file.try_clone()?, channel());
        let thread = thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
                file.sync_data()?;
            }
            file.sync_all()
        })?;
        Ok(Self { stop, thread })
    }

    fn finish(self) -> io::Result<()> {
        drop(self.stop);
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
