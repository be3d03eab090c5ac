//! The saved form of a [`Journey`]: where the agent is, but not its route.

use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;
use serde::{Deserialize, Serialize};

use super::journey::{Journey, Shown};
use crate::{
    agent::{NUDGE, SavedPlace},
    plugin::NavGrid,
};

/// It is reflected as a whole, so that it outlasts Bevy's applying one `Journey` to another.
#[derive(Reflect, Clone, Debug, Default, Serialize, Deserialize)]
#[reflect(opaque, Clone, Default)]
#[serde(rename = "Journey")]
pub(super) struct SavedJourney {
    #[serde(default)]
    place: Option<Box<(SavedPlace, Shown)>>,
}

impl From<Journey> for SavedJourney {
    fn from(journey: Journey) -> Self {
        let place = journey.grid().map(|_| Box::new((journey.state.save(), journey.shown)));
        Self { place: journey.loaded.place.or(place) }
    }
}

impl From<SavedJourney> for Journey {
    fn from(loaded: SavedJourney) -> Self {
        Self { loaded, ..Self::default() }
    }
}

impl Journey {
    /// Takes up where it was saved, if it has just been loaded and the game has not put it elsewhere.
    pub(super) fn restore(&mut self, nav: &NavGrid, transform: &Transform) -> bool {
        // A grid whose file has yet to be read has no cells.
        let place = self.loaded.place.take_if(|_| nav.bounds().area() > 0);
        let Some((place, shown)) = place.map(|it| *it) else { return false };
        let (flat, level) = self.read(nav, transform.translation);
        let is_nudged = flat.distance(shown.flat) < NUDGE
            && nav
                .stack()
                .is_none_or(|floors| (level - shown.level).abs() < floors.height.abs() / 2.0);
        let is_restored = (is_nudged || place.is_held())
            && shown.lift.is_finite()
            && self.state.restore(&nav.map, &place);
        if is_restored {
            self.shown = Shown { flat, level, lift: shown.lift };
        }
        is_restored
    }
}
