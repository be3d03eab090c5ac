//! Ways between any two cells: teleporters, ladders, stairs and jumps.

use std::collections::BTreeMap;

use super::{Edit, Follower, LinkKind, Map, Profile};
use crate::geometry::{Cell, Cost, price_of};

/// A one-way link.
///
/// ```
/// # use bevy_courser::prelude::*;
/// let mut grid = Grid::new_3d(8, 8, 2);
/// let [foot, head] = [(7, 0, 0), (7, 0, 1)].map(|end| grid.cell(end));
/// grid.add_links(Link::new(foot, head, 2.0)?.of_kind(LinkKind::STAIRS).both_ways())?;
/// assert_eq!(grid.route((0, 0, 0), (0, 0, 1))?.cost().in_steps(), 16.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// What it is. Two cells may be joined by one link of each kind.
    pub kind: LinkKind,
}

impl Link {
    /// A [teleporter](LinkKind::TELEPORTER) that costs so many steps.
    ///
    /// # Errors
    /// If the cost is outside [`Profile::COSTS`].
    pub fn new(from: impl Into<Cell>, to: impl Into<Cell>, steps: f32) -> Result<Self, LinkError> {
        let steps =
            Some(steps).filter(|it| Profile::COSTS.contains(it)).ok_or(LinkError::Cost(steps))?;
        let cost = Cost::of_price(price_of(steps));
        Ok(Self { from: from.into(), to: to.into(), cost, kind: LinkKind::TELEPORTER })
    }

    /// Sets [`kind`](Self::kind).
    #[must_use]
    pub const fn of_kind(self, kind: LinkKind) -> Self {
        Self { kind, ..self }
    }

    /// It, and one like it that leads back.
    pub const fn both_ways(self) -> [Self; 2] {
        [self, Self { from: self.to, to: self.from, ..self }]
    }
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

/// A link's near end, far end and kind.
type Key = ([i32; 2], [i32; 2], LinkKind);

#[derive(Clone, Default)]
pub(crate) struct Links {
    /// Each one's price: by its start, and by its end.
    prices: [BTreeMap<Key, u32>; 2],
    /// How many have each kind and price.
    census: BTreeMap<(LinkKind, u32), u32>,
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
    pub fn count(&self) -> usize {
        self.prices[0].len()
    }

    pub fn all(&self) -> impl Iterator<Item = Link> {
        self.prices[0].iter().map(|entry| link(entry, false))
    }

    /// Each kind and price that at least one has.
    pub fn prices(&self) -> impl Iterator<Item = (LinkKind, u32)> {
        self.census.keys().copied()
    }

    /// Whether any link may touch a cell.
    #[inline]
    pub fn may_touch(&self, cell: Cell) -> bool {
        self.ends.get(Self::slot(cell)).is_some_and(|&count| count > 0)
    }

    /// The links from a cell, or to it.
    pub fn at(&self, cell: Cell, backward: bool) -> impl Iterator<Item = Link> {
        let [first, last] = [i32::MIN, i32::MAX].map(|far| (cell.into(), [far; 2], LinkKind(0)));
        let prices = &self.prices[usize::from(backward)];
        let links = self.may_touch(cell).then(|| prices.range(first..=last));
        links.into_iter().flatten().map(move |entry| link(entry, backward))
    }

    /// The other end of each link from a cell, or to it.
    pub fn far_ends(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        self.at(cell, false).map(|it| it.to).chain(self.at(cell, true).map(|it| it.from))
    }

    #[inline]
    pub fn touches(&self, cell: Cell) -> bool {
        self.may_touch(cell) && self.far_ends(cell).next().is_some()
    }

    /// The links of every kind from one cell to another.
    pub fn between(&self, [from, to]: [Cell; 2]) -> impl Iterator<Item = Link> {
        let [first, last] = [0, u8::MAX].map(|kind| (from.into(), to.into(), LinkKind(kind)));
        self.prices[0].range(first..=last).map(|entry| link(entry, false))
    }

    /// Adds, reprices or removes a link, and tells whether it was the last of its kind and price.
    pub(super) fn set(
        &mut self,
        [from, to]: [Cell; 2],
        kind: LinkKind,
        cost: Option<Cost>,
    ) -> bool {
        let (price, mut old) = (cost.map(Cost::price), None);
        self.ends.resize(Self::SLOTS, 0);
        for (prices, [near, far]) in self.prices.iter_mut().zip([[from, to], [to, from]]) {
            let key = (near.into(), far.into(), kind);
            old = match price {
                Some(price) => prices.insert(key, price),
                None => prices.remove(&key),
            };
            self.ends[Self::slot(near)] -= u32::from(old.is_some());
            self.ends[Self::slot(near)] += u32::from(price.is_some());
        }
        if let Some(price) = price {
            *self.census.entry((kind, price)).or_default() += 1;
        }
        old.is_some_and(|old| {
            let left = self.census.entry((kind, old)).and_modify(|count| *count -= 1).or_default();
            *left == 0 && self.census.remove(&(kind, old)).is_some()
        })
    }
}

fn link((&(near, far, kind), &price): (&Key, &u32), backward: bool) -> Link {
    let [from, to] = if backward { [far, near] } else { [near, far] }.map(Cell::from);
    Link { from, to, cost: Cost::of_price(price), kind }
}

impl Map {
    /// Its fields are public, so they may hold anything.
    pub fn check_link(&self, link: Link) -> Result<Link, LinkError> {
        let Link { from, to, cost, kind } = link;
        match [from, to].into_iter().find(|&end| !self.bounds().contains(end)) {
            Some(end) => Err(LinkError::Outside(end)),
            None if from == to => Err(LinkError::Loop(from)),
            None => Ok(Link::new(from, to, cost.in_steps() as f32)?.of_kind(kind)),
        }
    }

    /// Adds a link that has been [checked](Self::check_link), or changes its cost.
    pub fn add_link(&mut self, link: Link, follower: &mut impl Follower) {
        self.set_link([link.from, link.to], link.kind, Some(link.cost), follower);
    }

    pub fn set_link(
        &mut self,
        [from, to]: [Cell; 2],
        kind: LinkKind,
        new: Option<Cost>,
        follower: &mut impl Follower,
    ) {
        let old = self.cells.links.between([from, to]).find(|it| it.kind == kind).map(|it| it.cost);
        if old != new {
            self.make(Edit::Link { from, to, kind, old, new }, follower);
        }
    }
}
