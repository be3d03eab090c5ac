//! Random worlds with barriers, heights, floors, cost layers and links, held to an oracle as they change.

mod approaches;
mod crowds;
mod fields;
mod generators;
mod oracle;
mod routes;
#[cfg(feature = "cli")]
mod saving;
mod sight;
mod tiles;
mod trial;
