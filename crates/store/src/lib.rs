//! What a game stores: [files](mod@file) that every later release can open, and [settings](mod@settings) by name.

pub mod file;
pub mod settings;
