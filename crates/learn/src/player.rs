use crate::{Dqn, Error};
use clawfin::claw::{Machine, Policy, Snapshot};

/// Any of the claw's built-in players, for a program that lets its user choose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ClawPlayer {
    /// Greedy or random.
    Policy(Box<Policy>),
    /// The learned one.
    Dqn(Dqn),
}

impl ClawPlayer {
    /// Gives the machine this tick's inputs.
    pub fn drive(&mut self, machine: &mut Machine) {
        match self {
            Self::Policy(policy) => policy.drive(machine),
            Self::Dqn(dqn) => dqn.drive(machine),
        }
    }

    /// The doll that a claw is going for.
    pub fn target(&self, claw: usize) -> Option<u64> {
        match self {
            Self::Policy(policy) => policy.target(claw),
            Self::Dqn(dqn) => dqn.target(claw),
        }
    }

    /// Leaves a claw to a person, or to another player.
    #[must_use]
    pub fn without_claw(self, claw: usize) -> Self {
        match self {
            Self::Policy(policy) => policy.without_claw(claw).into(),
            Self::Dqn(dqn) => dqn.without_claw(claw).into(),
        }
    }

    /// A snapshot of `machine` that keeps this player too.
    pub fn snapshot(&self, machine: &Machine) -> Snapshot {
        match self {
            Self::Policy(policy) => machine.snapshot().with_policy(policy),
            Self::Dqn(dqn) => machine.snapshot().with_attachment(dqn.to_bytes()),
        }
    }

    /// The player that a [`snapshot`](Self::snapshot) keeps, if it has one.
    pub fn of(snapshot: &Snapshot) -> Result<Option<Self>, Error> {
        Ok(match (snapshot.policy(), snapshot.attachment()) {
            (Some(policy), _) => Some(policy.clone().into()),
            (None, bytes) if bytes.starts_with(clawfin_internal::file::MAGIC) => {
                Some(Dqn::from_bytes(bytes)?.into())
            }
            _ => None,
        })
    }
}

impl From<Policy> for ClawPlayer {
    fn from(policy: Policy) -> Self {
        Self::Policy(policy.into())
    }
}

impl From<Dqn> for ClawPlayer {
    fn from(dqn: Dqn) -> Self {
        Self::Dqn(dqn)
    }
}
