use crate::{Dqn, Error};
use clawfin::claw::{Machine, Policy, Scoring, Snapshot};
use clawfin::spatial::Index;

/// The name of the attachment that keeps a DQN.
const DQN: &str = "clawfin.dqn";

/// Any of the claw's built-in policies, learned or not, for a program that lets its user choose.
#[derive(Clone, Debug)]
pub struct AnyPolicy(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Plain(Box<Policy>),
    Dqn(Dqn),
}

impl AnyPolicy {
    /// Gives the machine this tick's inputs.
    pub fn drive(&mut self, machine: &mut Machine) {
        match &mut self.0 {
            Kind::Plain(policy) => policy.drive(machine),
            Kind::Dqn(dqn) => dqn.drive(machine),
        }
    }

    /// The doll that a claw is going for.
    pub fn target(&self, claw: usize) -> Option<u64> {
        match &self.0 {
            Kind::Plain(policy) => policy.target(claw),
            Kind::Dqn(dqn) => dqn.target(claw),
        }
    }

    /// Leaves a claw to a person, or to another policy.
    #[must_use]
    pub fn without_claw(self, claw: usize) -> Self {
        match self.0 {
            Kind::Plain(policy) => policy.without_claw(claw).into(),
            Kind::Dqn(dqn) => dqn.without_claw(claw).into(),
        }
    }

    /// `greedy`, `random` or `dqn`.
    pub fn name(&self) -> &'static str {
        match self.0 {
            Kind::Plain(_) if self.scoring().is_some() => "greedy",
            Kind::Plain(_) => "random",
            Kind::Dqn(_) => "dqn",
        }
    }

    /// How it scores dolls, if it is greedy.
    pub fn scoring(&self) -> Option<Scoring> {
        if let Kind::Plain(policy) = &self.0 { policy.scoring() } else { None }
    }

    /// Switches to another backend, if it has an index of its own. No result changes.
    pub fn set_index(&mut self, index: Index) {
        if let Kind::Plain(policy) = &mut self.0 {
            policy.set_index(index);
        }
    }

    /// A snapshot of `machine` that keeps this policy too.
    pub fn snapshot(&self, machine: &Machine) -> Snapshot {
        match &self.0 {
            Kind::Plain(policy) => machine.snapshot().with_policy(policy),
            Kind::Dqn(dqn) => machine.snapshot().with_attachment(DQN, dqn.to_bytes()),
        }
    }

    /// The policy that a [`snapshot`](Self::snapshot) keeps, if it has one.
    pub fn from_snapshot(snapshot: &Snapshot) -> Result<Option<Self>, Error> {
        let dqn = snapshot.attachment(DQN).map(Dqn::from_bytes).transpose()?;
        Ok(dqn.map(Self::from).or_else(|| snapshot.policy().cloned().map(Self::from)))
    }
}

impl From<Policy> for AnyPolicy {
    fn from(policy: Policy) -> Self {
        Self(Kind::Plain(policy.into()))
    }
}

impl From<Dqn> for AnyPolicy {
    fn from(dqn: Dqn) -> Self {
        Self(Kind::Dqn(dqn))
    }
}
