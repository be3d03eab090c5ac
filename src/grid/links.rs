//! Ways between any two cells: teleporters, ladders and stairs.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Journal, Prices,
    cost::{PLAIN, STRAIGHT},
};
use crate::{Cell, Cost, Grid, Profile};

/// A one-way link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The cell that it leaves.
    pub from: Cell,
    /// The cell that it enters.
    pub to: Cell,
    /// What taking it costs, whatever the terrain.
    pub cost: Cost,
}

/// A link that cannot be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum LinkError {
    /// One of its ends is not a cell of the grid.
    #[error("a link cannot end at {0}, which is outside the grid")]
    Outside(Cell),
    /// It would lead nowhere.
    #[error("a link must join two cells, but both its ends are {0}")]
    Loop(Cell),
    /// The cost is outside [`Profile::COSTS`].
    #[error("a link must cost from 0.01 to 1000 steps, not {0}")]
    Cost(f32),
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Links {
    /// Each price in hundredths of a step: by start and end, and by end and start.
    prices: [BTreeMap<[[i32; 2]; 2], u32>; 2],
    /// For each place of [`Self::slot`], how many link ends hash to it. Most cells have none.
    ends: Vec<u32>,
}

impl Links {
    const SLOTS: usize = 64 * 64;

    #[inline]
    fn slot(cell: Cell) -> usize {
        ((cell.y & 63) * 64 + (cell.x & 63)) as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.prices[0].is_empty()
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.prices[0].len()
    }

    pub fn all(&self) -> impl Iterator<Item = (Cell, Cell, u32)> {
        self.prices[0].iter().map(|(&[from, to], &price)| (from.into(), to.into(), price))
    }

    pub fn price(&self, from: Cell, to: Cell) -> Option<u32> {
        self.prices[0].get(&[from.into(), to.into()]).copied()
    }

    /// Whether any link may touch a cell.
    #[inline]
    pub fn may_touch(&self, cell: Cell) -> bool {
        self.ends.get(Self::slot(cell)).is_some_and(|&count| count > 0)
    }

    /// The far end and price of each link from a cell, or to it.
    pub fn at(&self, cell: Cell, backward: bool) -> impl Iterator<Item = (Cell, u32)> {
        let keys = [cell.into(), [i32::MIN; 2]]..=[cell.into(), [i32::MAX; 2]];
        let links = self.may_touch(cell).then(|| self.prices[usize::from(backward)].range(keys));
        links.into_iter().flatten().map(|(&[_, far], &price)| (far.into(), price))
    }

    fn set(&mut self, from: Cell, to: Cell, price: Option<u32>) {
        self.ends.resize(Self::SLOTS, 0);
        for (prices, [near, far]) in self.prices.iter_mut().zip([[from, to], [to, from]]) {
            let key = [near.into(), far.into()];
            self.ends[Self::slot(near)] -= u32::from(prices.remove(&key).is_some());
            self.ends[Self::slot(near)] += u32::from(price.is_some());
            prices.extend(price.map(|price| (key, price)));
        }
    }
}

impl Grid {
    /// Adds a one-way link that costs so many steps, or changes its cost. Any profile that can
    /// stand on both ends may take it, so a door at one end keeps others out.
    ///
    /// # Errors
    /// If an end is outside the grid, both are one cell, or the cost is out of range.
    pub fn link(
        &mut self,
        from: impl Into<Cell>,
        to: impl Into<Cell>,
        steps: f32,
    ) -> Result<(), LinkError> {
        let (from, to) = (from.into(), to.into());
        let price = self.price_of_link(from, to, steps)?;
        self.relink(from, to, Some(price));
        Ok(())
    }

    fn price_of_link(&self, from: Cell, to: Cell, steps: f32) -> Result<u32, LinkError> {
        match [from, to].into_iter().find(|&end| !self.bounds().contains(end)) {
            Some(end) => Err(LinkError::Outside(end)),
            None if from == to => Err(LinkError::Loop(from)),
            None if !Profile::COSTS.contains(&steps) => Err(LinkError::Cost(steps)),
            None => Ok((steps * PLAIN as f32).round() as u32),
        }
    }

    /// Adds the links of a grid that is being read, in time that grows no faster than their number.
    /// An error comes with the position of its link.
    #[cfg(feature = "serde")]
    pub(crate) fn link_all(
        &mut self,
        links: impl Iterator<Item = (Cell, Cell, f32)>,
    ) -> Result<(), (usize, LinkError)> {
        for (nth, (from, to, steps)) in links.enumerate() {
            let price = self.price_of_link(from, to, steps).map_err(|why| (nth, why))?;
            Arc::make_mut(&mut self.cells.links).set(from, to, Some(price));
        }
        for layer in self.layers.iter_mut().filter(|_| !self.cells.links.is_empty()) {
            *layer = super::Layer::lasting(&layer.profile, &self.cells);
        }
        Ok(())
    }

    /// Adds a [link](Self::link) each way.
    ///
    /// # Errors
    /// As for one.
    pub fn link_both_ways(
        &mut self,
        a: impl Into<Cell>,
        b: impl Into<Cell>,
        steps: f32,
    ) -> Result<(), LinkError> {
        let (a, b) = (a.into(), b.into());
        self.link(a, b, steps).and_then(|()| self.link(b, a, steps))
    }

    /// Removes the link from one cell to another, if there is one.
    pub fn unlink(&mut self, from: impl Into<Cell>, to: impl Into<Cell>) {
        self.relink(from.into(), to.into(), None);
    }

    /// Every link.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.cells.links.all().map(|(from, to, price)| Link {
            from,
            to,
            cost: Cost(STRAIGHT * u64::from(price)),
        })
    }

    fn relink(&mut self, from: Cell, to: Cell, price: Option<u32>) {
        let old = self.cells.links.price(from, to);
        if old == price {
            return;
        }
        Arc::make_mut(&mut self.cells.links).set(from, to, price);
        for layer in &mut self.layers {
            let mut body = layer.body.take();
            if let Some(body) = &mut body {
                body.links = Arc::clone(&self.cells.links);
            }
            let cells = body.as_ref().unwrap_or(&self.cells);
            layer.prices = Prices::new(&layer.profile, cells);
            layer.reindex(cells, from, false, price.unwrap_or(u32::MAX) < old.unwrap_or(u32::MAX));
            layer.body = body;
        }
        self.journal = Journal::default();
    }
}
