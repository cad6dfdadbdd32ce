//! The constraint solver. It is the *soft step* of Box2D v3, by Erin Catto.
//!
//! # The idea
//!
//! A contact or a joint is a *constraint*: it forbids some motion between two bodies. The solver visits the
//! constraints in turn, and gives each the impulse that stops that motion. This is the method of sequential
//! impulses. One visit disturbs the neighbouring constraints, so a single pass is not enough. The soft step
//! makes up for that in four ways.
//!
//! - **Substeps.** The solver cuts the step into substeps, and moves the bodies in each. That converges faster
//!   than repeating the passes of one long step. Contacts are still found only once a step.
//! - **Warm starting.** Each constraint begins with the impulse that it ended the last substep with. A resting
//!   pile therefore starts at its answer.
//! - **Soft constraints.** A constraint pushes overlapping bodies apart like a damped spring, which does not jitter.
//! - **Relaxing.** The spring's push would stay in the bodies as speed. So once they have moved, a rigid pass
//!   takes that speed back out. This pass also applies friction.
//!
//! # Where it differs from Box2D
//!
//! - The solver stores spin as the speed of a body's *rim*: the edge of the disc with the same mass and inertia.
//!   The inverse mass alone then says how any impulse moves the body, so a body is four floats.
//! - After the first substep, contacts are warm-started with one sum for each body, and no pass over the contacts.
//! - The two points of a flat contact are solved together, exactly, and share one friction.
//! - Threads share the bodies by place, and not the constraints by colour. They meet once a substep.
//! - The solver leaves bounces to [continuous collision](super::continuous), except those of a body on a rigid joint.
//!
//! # The files
//!
//! | file | job |
//! | --- | --- |
//! | `soft_step` | the order of the passes. Start here |
//! | `batch` | the bodies and the constraints of one strip |
//! | `border` | the constraints between two strips |
//! | `bodies` | velocities and moves, and their integration |
//! | `colours` | packs constraints into lanes |
//! | `wide` | eight pairs of bodies in lanes |
//! | `discs` | contacts between two discs, eight at a time |
//! | `manifolds` | all other contacts, eight at a time |
//! | `pins` | the pins of hinges and welds, eight at a time |
//! | `joints` | the rest of the joints, one at a time |
//! | `bounces` | bounces off bodies on rigid joints |
//! | `pass` | how soft a pass is |
//! | `jacobian` | the arithmetic of one constraint along one direction |

mod batch;
mod bodies;
mod border;
mod bounces;
mod colours;
mod discs;
mod jacobian;
mod joints;
mod manifolds;
mod pass;
mod pins;
mod soft_step;
mod wide;

pub(crate) use batch::Batch;
pub(crate) use bodies::{BodyVector, Outcome};
pub(crate) use jacobian::Jacobian;
pub(crate) use soft_step::Solver;
