//! What cost layers add to each cell, for one profile.
//!
//! They only ever add, and make no step illegal. So masks, regions and landmarks know nothing of
//! them, and stay as they are however often a layer is rewritten.

use std::sync::Arc;

use crate::{
    geometry::{Bounds, Cell, Footprint, HUNDREDTH, PLAIN},
    map::{Cells, LayerValues, Profile},
};

#[derive(Clone, Default)]
pub(crate) struct Surcharge {
    bounds: Bounds,
    /// Each with its weight, as a price.
    layers: Vec<(Arc<LayerValues>, u64)>,
}

impl Surcharge {
    pub fn new(profile: &Profile, map: &Cells) -> Self {
        let shared =
            |(layer, weight)| Some((Arc::clone(map.layers.get(&layer)?), u64::from(weight)));
        Self { bounds: map.bounds, layers: profile.layers().filter_map(shared).collect() }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// In hundredths. A wide unit pays for the dearest cell under it.
    #[inline]
    pub fn at(&self, footprint: Footprint, at: Cell) -> u64 {
        let of = |cell| {
            let node = self.bounds.node(cell)? as usize;
            Some(self.sum(|layer| layer.hundredths[node]))
        };
        if footprint.reach() == 0 { of(at) } else { footprint.under(at).filter_map(of).max() }
            .unwrap_or(0)
    }

    /// No cell's is more.
    pub fn greatest(&self) -> u64 {
        self.sum(|layer| layer.greatest)
    }

    #[inline]
    fn sum(&self, value: impl Fn(&LayerValues) -> u16) -> u64 {
        let sum: u64 =
            self.layers.iter().map(|(layer, weight)| u64::from(value(layer)) * weight).sum();
        ((sum + u64::from(PLAIN / 2)) / u64::from(PLAIN)).min((Profile::DEAREST / HUNDREDTH).into())
    }
}
