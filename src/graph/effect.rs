//! What an edit means to one profile.

use super::View;
use crate::{
    geometry::{Cell, Cost, cells_between},
    map::{Barrier, Edit, Profile, Terrain, Vertical},
};

/// Some of the steps around a cell have become cheaper, or dearer. An illegal step is the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    pub cell: Cell,
    pub is_cheaper: bool,
    /// Whether a move may have become legal or illegal. On a map without edges, the cell has then
    /// opened or closed.
    pub flips: bool,
    /// Whether it is to the cell's own terrain, and so to every step that enters it.
    pub is_terrain: bool,
}

impl Effect {
    /// For a unit of one cell, or `None` if the profile cannot tell the difference.
    #[inline]
    pub(super) fn of_terrain(
        cell: Cell,
        terrains: [Terrain; 2],
        profile: &Profile,
    ) -> Option<Self> {
        let effect = Self::between(cell, terrains.map(|it| profile.price_for(it.into())))?;
        Some(Self { is_terrain: true, ..effect })
    }

    #[inline]
    fn between(cell: Cell, prices: [Option<u32>; 2]) -> Option<Self> {
        let [old, new] = prices.map(|price| price.unwrap_or(u32::MAX));
        let flips = prices.contains(&None);
        (old != new).then_some(Self { cell, is_cheaper: new < old, flips, is_terrain: false })
    }

    /// Of an edit that may help some steps and hinder others.
    fn both(cell: Cell, flips: bool) -> [Self; 2] {
        [false, true].map(|is_cheaper| Self { cell, is_cheaper, flips, is_terrain: false })
    }
}

impl View<'_> {
    /// Tells every effect that an edit could have on the unit. That of a link is where it begins.
    pub fn each_effect(&self, edit: Edit, mut tell: impl FnMut(Effect)) {
        let (profile, body, lattice) = (&self.profile, self.body(), self.lattice());
        // How far below and above an edited cell the unit can be, and still feel it.
        let (head, shaft) = match profile.vertical() {
            _ if !lattice.has_floors() => (0, 0),
            Vertical::VoxelSteps(up, down) => (0, profile.headroom() + up.max(down) as i32),
            _ => (profile.headroom() - 1, 0),
        };
        let mut spread = |effect: Effect, [below, above]: [i32; 2]| {
            for floors in -below..=above {
                let is_terrain = effect.is_terrain && floors == 0;
                let cells = self.footprint().over(lattice.raise(effect.cell, floors));
                cells.for_each(|cell| tell(Effect { cell, is_terrain, ..effect }));
            }
        };
        match edit {
            Edit::Terrain { cell, old, new } => {
                let effect = Effect::of_terrain(cell, [old, new], profile);
                let flips = effect.is_some_and(|effect| effect.flips);
                if let Some(effect) = effect {
                    spread(effect, [if flips { head } else { 0 }, 0]);
                }
                if shaft > 0 && (flips || body.is_solid(old) != body.is_solid(new)) {
                    for effect in Effect::both(cell, true) {
                        spread(effect, [shaft; 2]);
                    }
                }
            }
            Edit::Barrier { from, to, old, new } => {
                let price =
                    |it: Option<Barrier>| it.map_or(Some(0), |it| profile.price_for(it.into()));
                let effects = [from, to].map(|cell| Effect::between(cell, [old, new].map(price)));
                effects.into_iter().flatten().for_each(|it| spread(it, [shaft; 2]));
            }
            Edit::Height { cell } if profile.climb().is_some() => {
                for effect in Effect::both(cell, true) {
                    spread(effect, [shaft; 2]);
                }
            }
            Edit::Layer { layer, min, max } if profile.layers().any(|it| it.0 == layer) => {
                let effects = cells_between(min, max).flat_map(|cell| Effect::both(cell, false));
                effects.for_each(|it| spread(it, [0; 2]));
            }
            Edit::Link { from, kind, old, new, .. } => {
                let price = |cost: Option<Cost>| profile.scaled_price(kind.into(), cost?.price());
                if let Some(effect) = Effect::between(from, [old, new].map(price)) {
                    tell(Effect { flips: false, ..effect });
                }
            }
            Edit::Height { .. } | Edit::Layer { .. } => {}
        }
    }

    /// The box that an edit has changed in a cost layer which the profile reads, if it is such an edit.
    pub fn repriced_by(&self, edit: Edit) -> Option<[Cell; 2]> {
        let Edit::Layer { layer, min, max } = edit else { return None };
        self.profile.layers().any(|it| it.0 == layer).then_some([min, max])
    }
}
