//! A tick of 100,000 agents, with their positions read. `benches/hosts/run` plays the same crowd in each host, in turns with this.

use clawfin::crowd::Crowd;
use clawfin_tests::{crowds, on_threads};
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

const TICKS: usize = 120;

/// Takes the number of threads, and a file to save the crowd in for the other hosts.
fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let threads = arguments.next().map_or(Ok(1), |threads| threads.parse())?;
    let bytes = crowds::to_one_goal(crowds::map("rooms", 512), 100_000).to_bytes();
    if let Some(path) = arguments.next() {
        std::fs::write(path, &bytes)?;
    }
    let mut crowd = Crowd::from_bytes(&bytes)?;
    let tick = |_| {
        let start = Instant::now();
        crowd.step()?;
        let all = crowd.agents();
        black_box(all.x.iter().zip(all.y.iter()).map(|(&x, &y)| [x, y]).collect::<Vec<_>>());
        Ok(start.elapsed())
    };
    let times: Result<Vec<_>, clawfin::crowd::Error> =
        on_threads(threads, || (0..TICKS).map(tick).collect());
    let mut times = times?;
    times.sort_unstable();
    println!("{:.3} {:016x}", 1e3 * times[TICKS / 2].as_secs_f64(), <Crowd>::hash(&crowd));
    Ok(())
}
