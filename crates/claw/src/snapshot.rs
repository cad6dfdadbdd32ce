//! A machine at one moment, in memory and as a file. `docs/formats.md` describes the file.

use crate::dolls::MAX_SIZE;
use crate::formats::MACHINE;
use crate::machine::State;
use crate::policy::Plan;
use crate::stock::{Need, Stock};
use crate::{Claw, Doll, Dolls, Error, Machine, Phase, Policy, Rules, Scoring, Settings};
use clawfin_ai::Pid;
use clawfin_core::{check, check_vector};
use clawfin_physics::World;
use clawfin_store::file::{BadFile, Reader, Stored, Writer, require};
use std::collections::BTreeMap;

/// In the order of their codes.
const PHASES: [Phase; 6] =
    [Phase::Aim, Phase::Drop, Phase::Close, Phase::Lift, Phase::Carry, Phase::Release];
const NEEDS: [Need; 3] = [Need::Nothing, Need::Refill, Need::OneMore];
/// Beyond any place or speed in a world.
const FAR: f32 = 1e10;

/// A machine at one moment, with its settings, to [restore](Machine::restore) it to.
#[derive(Clone, Debug)]
pub struct Snapshot {
    world: clawfin_physics::Snapshot,
    state: State,
    policy: Option<Policy>,
    attachments: BTreeMap<String, Vec<u8>>,
}

impl Machine {
    /// Copies the whole state. It leaves out the backend and the events.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            world: self.world.snapshot(),
            state: self.state.clone(),
            policy: None,
            attachments: BTreeMap::new(),
        }
    }

    /// Becomes the machine of `snapshot`, which then goes on with the same bits. The backend stays.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.world.restore(&snapshot.world);
        self.state.clone_from(&snapshot.state);
        self.events.clear();
    }
}

impl From<Snapshot> for Machine {
    /// The machine of a snapshot, on the grid.
    fn from(Snapshot { world, state, .. }: Snapshot) -> Self {
        Self { world: world.into(), state, events: Vec::new() }
    }
}

impl Snapshot {
    /// Keeps a copy of the policy that is playing, with its plans and its memory.
    #[must_use]
    pub fn with_policy(self, policy: &Policy) -> Self {
        Self { policy: Some(policy.clone()), ..self }
    }

    /// Keeps bytes of your own with it, such as the state of a player that is no [`Policy`], in place of any
    /// with this name. Names that start with `clawfin.` are ours.
    #[must_use]
    pub fn with_attachment(mut self, name: &str, bytes: Vec<u8>) -> Self {
        self.attachments.insert(name.into(), bytes);
        self
    }

    /// The bytes that were [kept](Self::with_attachment) under this name.
    pub fn attachment(&self, name: &str) -> Option<&[u8]> {
        self.attachments.get(name).map(Vec::as_slice)
    }

    /// The machine's settings.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The policy that was [kept](Self::with_policy) with it.
    pub fn policy(&self) -> Option<&Policy> {
        self.policy.as_ref()
    }

    /// The snapshot as a file. One state gives the same bytes on every backend.
    pub fn to_bytes(&self) -> Vec<u8> {
        let State { settings, dolls, claws, stock, ticks, tries, wins, prizes } = &self.state;
        MACHINE.write(|file| {
            file.settings(settings)
                .put([*ticks, *tries, *wins, *prizes])
                .bytes(&self.world.to_bytes());
            file.list(dolls.iter(), |file, doll| file.put(doll.id).put([doll.radius, doll.weight]));
            file.list(claws, write_claw).list(&stock.0, |file, need| file.put(code(&NEEDS, need)));
            file.put(self.policy.clone());
            file.list(&self.attachments, |file, (name, bytes)| {
                file.bytes(name.as_bytes()).bytes(bytes)
            });
        })
    }

    /// Reads a file from [`to_bytes`](Self::to_bytes), of this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Ok(MACHINE.read(bytes, |file| {
            let settings = file.settings(Settings::default())?;
            settings.check()?;
            let ticks = file.counter()?;
            let tries = file.counter()?;
            let wins = file.counter()?;
            let prizes = file.counter()?;
            let world = World::from(clawfin_physics::Snapshot::from_bytes(file.bytes()?).map_err(
                |error| match error {
                    clawfin_physics::Error::BadFile(cause) => cause,
                    other => BadFile::damaged(other),
                },
            )?);
            let dolls = read_dolls(file, &world)?;
            let claws = file.list(|file| read_claw(file, &settings.rules))?;
            let stock = Stock(file.list(|file| decode(&NEEDS, file))?);
            require(
                (claws.len(), stock.0.len()) == (settings.claws, settings.bins),
                "it lacks a claw or a bin",
            )?;
            let state = State { settings, dolls, claws, stock, ticks, tries, wins, prizes };
            let policy = file.get()?;
            let attachments =
                file.list(|file| Ok((file.text()?, file.bytes()?.to_vec())))?.into_iter().collect();
            Ok(Self { world: world.snapshot(), state, policy, attachments })
        })?)
    }
}

fn code<T: PartialEq>(all: &[T], one: &T) -> u8 {
    all.iter().take_while(|&other| other != one).count() as u8
}

fn decode<T: Copy>(all: &[T], file: &mut Reader<'_>) -> Result<T, BadFile> {
    Ok(all[check("code", file.get::<u8>()?.into(), 0..=all.len() - 1)?])
}

fn read_dolls(file: &mut Reader<'_>, world: &World) -> Result<Dolls, BadFile> {
    let mut dolls = Dolls::default();
    for _ in 0..file.count()? {
        let id = file.get()?;
        require(
            dolls.ids().last() < Some(&id) && world.bodies().get(id).is_some(),
            "a doll has no body of its own",
        )?;
        let radius = check("radius", file.get()?, 0.0..=MAX_SIZE)?;
        let weight = check("weight", file.get()?, 0.0..=MAX_SIZE)?;
        dolls.push(Doll { id, position: [0.0; 2], radius, weight, angle: 0.0, is_box: false })?;
    }
    dolls.follow(world);
    dolls.find_boxes(world);
    Ok(dolls)
}

fn write_claw<'a>(file: &'a mut Writer, claw: &Claw) -> &'a mut Writer {
    let (integral, last_measured) = claw.pid.memory();
    file.put([claw.carriage, claw.head]).put(claw.arms).put(claw.cable).put(claw.hinges);
    file.put(integral).put(last_measured).put(code(&PHASES, &claw.phase));
    file.put([
        claw.ticks_in_phase,
        claw.ticks_at_goal,
        claw.ticks_unhindered,
        claw.losses,
        claw.prizes,
    ]);
    file.put([claw.is_late, claw.has_landed])
        .put(claw.ticket)
        .put(claw.goal)
        .put([claw.opening, claw.speed]);
    file.put([claw.top, claw.hook, claw.velocity].map(|vector| vector.to_array()))
}

fn read_claw(file: &mut Reader<'_>, rules: &Rules) -> Result<Claw, BadFile> {
    let [carriage, head] = file.get()?;
    let arms = file.get()?;
    let cable = file.get()?;
    let hinges = file.get()?;
    let integral = file.get()?;
    let last_measured = file.get()?;
    let pid = Pid::new(rules.rail_gains, rules.rail_acceleration)
        .and_then(|pid| pid.with_memory(integral, last_measured));
    let claw = Claw {
        carriage,
        head,
        arms,
        cable,
        hinges,
        pid: pid.map_err(BadFile::damaged)?,
        phase: decode(&PHASES, file)?,
        ticks_in_phase: file.get()?,
        ticks_at_goal: file.get()?,
        ticks_unhindered: file.get()?,
        losses: file.get()?,
        prizes: file.get()?,
        is_late: file.get()?,
        has_landed: file.get()?,
        ticket: file.get()?,
        goal: file.get()?,
        opening: check("opening", file.get()?, 0.0..=rules.widest_opening)?,
        speed: check("speed", file.get()?, -rules.rail_speed..=rules.rail_speed)?,
        top: check_vector("top", file.get()?, FAR)?.into(),
        hook: check_vector("hook", file.get()?, FAR)?.into(),
        velocity: check_vector("velocity", file.get()?, FAR)?.into(),
    };
    check("goal", claw.goal.unwrap_or(0.0), -FAR..=FAR)?;
    Ok(claw)
}

impl Stored for Policy {
    fn write(self, file: &mut Writer) {
        match &self.scoring {
            None => file.put(0_u8),
            Some(scoring) => file.put(1_u8).settings(scoring),
        };
        file.put(self.opening)
            .put(self.spared)
            .list(self.plans, Writer::put)
            .list(self.failures, Writer::put);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        let mut policy = Self::random();
        policy.scoring = match file.get::<u8>()? {
            0 => None,
            1 => Some(file.settings(Scoring::default())?),
            kind => {
                return Err(BadFile::new(format!(
                    "from a newer release: this one has no policy {kind}"
                )));
            }
        };
        (policy.opening, policy.spared) =
            (check("opening", file.get()?, 0.0..=f32::MAX)?, file.get()?);
        (policy.plans, policy.failures) = (file.list(Reader::get)?, file.list(Reader::get)?.into());
        Ok(policy)
    }
}

impl Stored for Plan {
    fn write(self, file: &mut Writer) {
        file.put(self.doll).put([self.offset, self.opening]).put(self.is_dropped);
    }

    fn read(file: &mut Reader<'_>) -> Result<Self, BadFile> {
        Ok(Self {
            doll: file.get()?,
            offset: check("offset", file.get()?, -FAR..=FAR)?,
            opening: check("opening", file.get()?, 0.0..=f32::MAX)?,
            is_dropped: file.get()?,
        })
    }
}
