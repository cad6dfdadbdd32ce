//! The learned players and the environments. The DQN's training has its own tests, behind its feature.

mod dqn;
mod environments;
mod evolution;
