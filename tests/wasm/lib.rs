//! The suite's pinned games, for `play.mjs` to call.

#![allow(dead_code, reason = "the suite uses more of these")]

#[path = "../suite/rng.rs"]
mod rng;
#[path = "../suite/game/script.rs"]
mod script;

use bevy_app::{App, FixedMain};
use bevy_time::Time;

/// Bare wasm has no clock, so it runs each tick by hand.
#[unsafe(no_mangle)]
extern "C" fn play(seed: u32) -> u64 {
    let tick = |app: &mut App| {
        app.world_mut().get_resource_or_init::<Time>().advance_by(script::TICK);
        app.world_mut().run_schedule(FixedMain);
    };
    script::play(seed.into(), script::without_a_clock, tick).hash
}
