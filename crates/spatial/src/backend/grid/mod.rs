//! A uniform grid that sizes itself.
//!
//! Items are stored cell by cell, row by row, so a query is one run of slots for each row that it
//! crosses. Every other row runs backward, so that neighbouring slots are neighbours at the end of a
//! row too. An item belongs to the cell of its centre alone, and queries widen to make up for it.
//!
//! Two things defeat a plain grid, and one remedy serves for both: a grid of their own. Items too
//! large for the cells go into a coarser grid, stored first. The items of an overfull cell go into
//! a finer one, stored in the cell's place. Either kind may have such grids in turn.
//!
//! Items along a slanted line get a single row or column, and rays are cut to the strip that holds them.

mod approach;
mod broadphase;
mod build;
mod cells;
mod chains;
mod follow;
mod hierarchy;
mod insert;
mod lattice;
mod level;
mod sample;
mod search;
mod slant;

pub(crate) use broadphase::Grid;
pub(crate) use lattice::{LEVELS, Lattice, Patches};
