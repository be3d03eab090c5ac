//! Searches that are traced, replayed and compared, apart from the plugin.

pub mod benchmark;
pub mod counterexample;
pub mod playback;
pub mod tints;
pub mod traces;
