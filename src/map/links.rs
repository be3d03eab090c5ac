//! Ways between any two cells: teleporters, ladders and stairs.

use std::collections::BTreeMap;

use super::{Edit, Follower, Map, Profile};
use crate::geometry::{Cell, Cost, price_of};

/// A one-way link.
#[doc(alias("portal", "teleporter", "off-mesh link"))]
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

    /// Adds, reprices or removes a link.
    pub fn set(&mut self, from: Cell, to: Cell, cost: Option<Cost>) {
        let price = cost.map(Self::price_of);
        self.ends.resize(Self::SLOTS, 0);
        for (prices, [near, far]) in self.prices.iter_mut().zip([[from, to], [to, from]]) {
            let key = [near.into(), far.into()];
            self.ends[Self::slot(near)] -= u32::from(prices.remove(&key).is_some());
            self.ends[Self::slot(near)] += u32::from(price.is_some());
            prices.extend(price.map(|price| (key, price)));
        }
    }

    pub fn price_of(cost: Cost) -> u32 {
        cost.price()
    }

    fn cost_of(price: u32) -> Cost {
        Cost::of_price(price)
    }
}

impl Map {
    /// Adds a link that costs so many steps, or changes its cost.
    pub fn link(
        &mut self,
        [from, to]: [Cell; 2],
        steps: f32,
        follower: &mut impl Follower,
    ) -> Result<(), LinkError> {
        match [from, to].into_iter().find(|&end| !self.bounds().contains(end)) {
            Some(end) => Err(LinkError::Outside(end)),
            None if from == to => Err(LinkError::Loop(from)),
            None if !Profile::COSTS.contains(&steps) => Err(LinkError::Cost(steps)),
            None => {
                let cost = Links::cost_of(price_of(steps));
                self.set_link([from, to], Some(cost), follower);
                Ok(())
            }
        }
    }

    pub fn unlink(&mut self, ends: [Cell; 2], follower: &mut impl Follower) {
        self.set_link(ends, None, follower);
    }

    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.cells.links.all().map(|(from, to, price)| Link {
            from,
            to,
            cost: Links::cost_of(price),
        })
    }

    fn set_link(&mut self, [from, to]: [Cell; 2], new: Option<Cost>, follower: &mut impl Follower) {
        let old = self.cells.links.price(from, to).map(Links::cost_of);
        if old != new {
            self.cells.links.to_mut().set(from, to, new);
            self.record(Edit::Link { from, to, old, new }, follower);
        }
    }
}
