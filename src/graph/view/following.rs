//! How a kept view follows edits.

use super::View;
use crate::{
    geometry::Cell,
    graph::{Body, Effect, clearance, prices::Prices, surcharge::Surcharge},
    map::{Cells, Edit, Terrain},
};

impl View<'static> {
    /// Whether the map has gained its first barrier or height, so that the view must be made afresh.
    #[inline]
    pub fn is_outgrown_by(&self, map: &Cells) -> bool {
        let minds_heights = Body { cells: map, profile: &self.profile }.minds_heights();
        (map.barriers.are_in_use(), minds_heights)
            != (self.map().barriers.are_in_use(), self.body().minds_heights())
    }

    /// Takes in an edit that the `map` already has, and then tells of each effect.
    #[inline]
    pub fn follow(&mut self, map: &Cells, edit: Edit, mut tell: impl FnMut(&Self, Effect)) {
        match edit {
            Edit::Terrain { cell, old, new } if self.beneath.is_none() => {
                self.set_terrain(cell, [old, new], &mut tell);
            }
            Edit::Terrain { cell, .. } => {
                self.map_mut().apply(edit);
                for at in self.footprint().over(cell) {
                    let new = clearance::dearest(&self.profile, map, at);
                    if let Some(old) = self.cells.get(at).filter(|&old| old != new) {
                        self.set_terrain(at, [old, new], &mut tell);
                    }
                }
            }
            Edit::Link { kind, new, .. } => {
                // Pricing reads every price that a link has, so adding many must not do it for each.
                let price =
                    new.and_then(|cost| self.profile.scaled_price(kind.into(), cost.price()));
                if self.map_mut().apply(edit)
                    || price.is_some_and(|it| !self.prices.try_add_link(it))
                {
                    self.reprice();
                }
                self.regions.iter_mut().for_each(|regions| regions.to_mut().forget_links());
                return self.each_effect(edit, |effect| tell(self, effect));
            }
            Edit::Barrier { .. } => _ = self.map_mut().apply(edit),
            Edit::Height { cell } => self.map_mut().set_height(cell, map.height(cell)),
            Edit::Layer { .. } => return self.layers = Surcharge::new(&self.profile, map),
        }
        if self.has_edges {
            let mut effects = Vec::new();
            self.each_effect(edit, |effect| effects.push(effect));
            self.mend_tables(&effects);
            for effect in effects {
                tell(self, effect);
            }
        }
    }

    fn map_mut(&mut self) -> &mut Cells<'static> {
        self.beneath.as_deref_mut().unwrap_or(&mut self.cells)
    }

    fn reprice(&mut self) {
        self.prices = Prices::new(&self.profile, &self.moves, &self.cells, self.map());
    }

    /// Without edges, the tables know just what one cell's opening or closing does to them.
    fn set_terrain(
        &mut self,
        cell: Cell,
        [old, new]: [Terrain; 2],
        tell: &mut impl FnMut(&Self, Effect),
    ) {
        if self.cells.apply(Edit::Terrain { cell, old, new }) {
            self.reprice();
        }
        let effect = Effect::of_terrain(cell, [old, new], &self.profile);
        let Some(effect) = effect.filter(|_| !self.has_edges) else { return };
        if effect.flips {
            if let Some(masks) = &mut self.masks {
                masks.to_mut().flip(cell, &self.moves, self.cells.bounds);
            }
            if let Some(bits) = &mut self.bits {
                bits.flip(cell - self.cells.bounds.min());
            }
            if let Some(regions) = &mut self.regions {
                regions
                    .to_mut()
                    .flip(cell, self.beneath.as_deref().unwrap_or(&self.cells).links.touches(cell));
            }
        }
        tell(self, effect);
    }

    /// With edges, they ask the step rule again about every cell nearby.
    fn mend_tables(&mut self, effects: &[Effect]) {
        let (bounds, flips) = (self.bounds(), effects.iter().filter(|effect| effect.flips));
        if let Some(mut footing) = self.footing.take() {
            for &Effect { cell, .. } in flips.clone() {
                if let Some(node) = bounds.node(cell) {
                    footing.to_mut()[node as usize] = self.body().can_stand(cell);
                }
            }
            self.footing = Some(footing);
        }
        let changed = effects.iter().filter(|effect| effect.flips || !effect.is_terrain);
        let ends = changed.flat_map(|effect| self.moves_affected_by(effect.cell));
        let mut ends: Vec<_> = ends.filter_map(|cell| bounds.node(cell)).collect();
        ends.sort_unstable();
        ends.dedup();
        if let Some(mut masks) = self.masks.take() {
            masks.to_mut().ask_again(self, ends.iter().copied());
            self.masks = Some(masks);
        }
        if let Some(mut masks) = self.wide_masks.take() {
            masks.to_mut().ask_again(self, ends.iter().copied());
            self.wide_masks = Some(masks);
        }
        if let Some(mut regions) = self.regions.take_if(|_| !ends.is_empty()) {
            regions.to_mut().reconnect(self, &ends, flips.clone().any(|effect| !effect.is_cheaper));
            self.regions = Some(regions);
        }
    }
}
