//! What a run tells people and programs.

use crate::text::{counted, grouped};
use crate::timing::TickTimes;
use anyhow::Result;
use clawfin::crowd::{Crowd, Status};
use clawfin_simd::Level;
use serde_json::{Value, json};
use std::fmt;

pub(super) struct Report {
    agents: u64,
    size: [u32; 2],
    ticks: u64,
    arrived: u64,
    unreachable: u64,
    hash: u64,
    times: Option<TickTimes>,
    backend: String,
}

impl Report {
    pub(super) fn of(crowd: &mut Crowd, times: &[f32]) -> Result<Self> {
        let count = |status: Status| {
            crowd.agents().status.iter().filter(|&&own| own == status).count() as u64
        };
        Ok(Self {
            agents: crowd.agents().len() as u64,
            size: crowd.map().size(),
            ticks: crowd.ticks(),
            arrived: count(Status::Arrived),
            unreachable: count(Status::Unreachable),
            hash: crowd.hash(),
            times: (!times.is_empty()).then(|| TickTimes::of(times)),
            backend: crowd.index()?.backend_name().to_owned(),
        })
    }

    pub(super) fn json(&self) -> Value {
        json!({
            "agents": self.agents,
            "ticks": self.ticks,
            "arrived": self.arrived,
            "unreachable": self.unreachable,
            // As text: many JSON readers round a 64-bit number.
            "hash": format!("{:016x}", self.hash),
            "tick_ms": self.times.as_ref().map_or_else(|| TickTimes::of(&[]).json(), TickTimes::json),
            "backend": self.backend,
            "threads": rayon::current_num_threads(),
            "vectors": Level::current().name(),
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size.map(|side| grouped(side.into()));
        let (agents, ticks) = (counted(self.agents, "agent"), counted(self.ticks, "tick"));
        writeln!(f, "{agents} on {width} × {height} tiles, {ticks}")?;
        let threads = counted(rayon::current_num_threads() as u64, "thread");
        writeln!(f, "engine   {}, {threads}, {}", self.backend, Level::current().name())?;
        if let Some(times) = &self.times {
            writeln!(f, "tick     {times}")?;
        }
        writeln!(f, "arrived  {}", grouped(self.arrived))?;
        if self.unreachable > 0 {
            writeln!(f, "no way   {}", grouped(self.unreachable))?;
        }
        writeln!(f, "hash     {:016x}", self.hash)
    }
}
