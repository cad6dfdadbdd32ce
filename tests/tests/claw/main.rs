//! The claw machine, under both rules, and the choices that it makes.

mod choices;
mod classic;
mod machine;
