//! Cost layers: a number for each cell, which only those who opt in pay for.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use super::{CostLayer, Edit, Follower, Map, MapError};
use crate::geometry::{Bounds, Cell};

/// A layer that is all 0 is left out.
pub(crate) type Layers = BTreeMap<CostLayer, Arc<LayerValues>>;

/// Views share these, so that a rewrite costs none of them a copy.
#[derive(PartialEq)]
pub(crate) struct LayerValues {
    /// For each cell, in hundredths.
    pub hundredths: Vec<u16>,
    pub greatest: u16,
}

impl LayerValues {
    pub const RANGE: RangeInclusive<f32> = 0.0..=600.0;

    #[inline]
    fn encode(value: f32) -> u16 {
        (value * 100.0 + 0.5) as u16
    }

    #[inline]
    pub fn decode(hundredths: u16) -> f32 {
        f32::from(hundredths) / 100.0
    }

    fn check(mut values: impl Iterator<Item = f32>) -> Result<(), MapError> {
        values
            .find(|it| !Self::RANGE.contains(it))
            .map_or(Ok(()), |it| Err(MapError::LayerValue(it)))
    }
}

impl Map {
    pub fn set_layer(
        &mut self,
        layer: CostLayer,
        values: &[f32],
        follower: &mut impl Follower,
    ) -> Result<(), MapError> {
        self.check_count(values.len())?;
        LayerValues::check(values.iter().copied())?;
        self.replace_layer(
            layer,
            values.iter().copied().map(LayerValues::encode).collect(),
            follower,
        );
        Ok(())
    }

    /// Values for one cell add up, and cells outside the map are passed over.
    pub fn set_layer_cells(
        &mut self,
        layer: CostLayer,
        cells: &[(Cell, f32)],
        follower: &mut impl Follower,
    ) -> Result<(), MapError> {
        LayerValues::check(cells.iter().map(|&(_, value)| value))?;
        let (mut all, most) = (vec![0_u16; self.bounds().area()], *LayerValues::RANGE.end());
        for &(cell, value) in cells {
            if let Some(sum) = self.bounds().node(cell).map(|node| &mut all[node as usize]) {
                *sum =
                    sum.saturating_add(LayerValues::encode(value)).min(LayerValues::encode(most));
            }
        }
        self.replace_layer(layer, all, follower);
        Ok(())
    }

    /// The values are in hundredths.
    pub fn replace_layer(&mut self, layer: CostLayer, new: Vec<u16>, follower: &mut impl Follower) {
        let old = self.cells.layers.get(&layer).map(|old| &old.hundredths[..]);
        let Some([min, max]) = changed_box(self.bounds(), old, &new) else { return };
        let layers = self.cells.layers.to_mut();
        match new.iter().copied().max().unwrap_or(0) {
            0 => layers.remove(&layer),
            greatest => layers.insert(layer, Arc::new(LayerValues { hundredths: new, greatest })),
        };
        self.record(Edit::Layer { layer, min, max }, follower);
    }
}

/// The corners of the box around the cells that differ.
fn changed_box(bounds: Bounds, old: Option<&[u16]>, new: &[u16]) -> Option<[Cell; 2]> {
    let width = bounds.width().max(1) as usize;
    let zeros = vec![0; width];
    let spans = new.chunks(width).enumerate().filter_map(|(y, new)| {
        let old = Some(old.map_or(&zeros[..], |old| &old[y * width..][..width]));
        let mut pairs = old.filter(|&old| old != new)?.iter().zip(new);
        let ends = [pairs.clone().position(|(a, b)| a != b)?, pairs.rposition(|(a, b)| a != b)?];
        Some(ends.map(|x| bounds.min() + Cell::new(x as i32, y as i32)))
    });
    spans.reduce(|[min, max], [left, right]| [min.min(left), max.max(right)])
}
