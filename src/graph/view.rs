//! One profile's cells and tables, and how they follow edits.

use super::{BitGrid, Effect, MoveMasks, Regions, clearance, prices::Prices};
use crate::{
    geometry::{Bounds, Cell, Footprint, Metric, MoveSet, Node, Shape},
    jobs,
    map::{Cells, Edit, Links, Profile, Terrain},
};

/// A kept view owns its cells. A temporary one borrows the map's, unless its unit is wide.
#[derive(Clone)]
pub(crate) struct View<'map> {
    pub profile: Profile,
    /// For a wide unit, its [`clearance`] map.
    cells: Cells<'map>,
    pub moves: MoveSet,
    pub(super) reversed_moves: MoveSet,
    pub prices: Prices,
    /// The metric and weight of the `auto` heuristic.
    pub tightest: (Metric, u32),
    /// Without these a search asks the step rule: slower, with the same result.
    pub masks: Option<MoveMasks>,
    /// Only for the moves that have a [`Connectivity`](crate::geometry::Connectivity).
    pub bits: Option<BitGrid>,
    pub regions: Option<Regions>,
}

impl<'map> View<'map> {
    /// A view for one question, which for a unit of one cell costs nothing for each cell of the map.
    pub fn temporary(profile: &Profile, map: &'map Cells) -> Self {
        Self::without_tables(profile, Self::cells_for(profile, map))
    }

    fn cells_for(profile: &Profile, map: &'map Cells) -> Cells<'map> {
        if profile.size() > 1 { clearance::map(profile, map) } else { map.borrowed() }
    }

    fn without_tables(profile: &Profile, cells: Cells<'map>) -> Self {
        let moves = MoveSet::new(profile.moves(), cells.shape);
        Self {
            profile: profile.clone(),
            tightest: Metric::tightest(&moves),
            reversed_moves: moves.reversed(),
            moves,
            prices: Prices::new(profile, &cells),
            cells,
            masks: None,
            bits: None,
            regions: None,
        }
    }

    #[inline]
    pub fn cells(&self) -> &Cells<'map> {
        &self.cells
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.cells.bounds
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.cells.shape
    }

    #[inline]
    pub fn terrain(&self) -> &[Terrain] {
        &self.cells.terrain
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.cells.terrain.len()
    }

    #[inline]
    pub fn links(&self) -> &Links {
        &self.cells.links
    }

    #[inline]
    pub fn footprint(&self) -> Footprint {
        self.profile.footprint(self.shape())
    }

    /// Whether the unit can stand anywhere at all.
    pub fn has_open_cell(&self) -> bool {
        self.cells.present().any(|terrain| self.prices.of(terrain) > 0)
    }

    /// The bits, if all open cells cost the same, so that they tell all there is to know of moves.
    #[inline]
    pub fn even_bits(&self) -> Option<&BitGrid> {
        self.bits.as_ref().filter(|_| self.prices.cheapest == self.prices.dearest)
    }

    /// A copy for a job that searches it while edits go on.
    pub fn snapshot(&self) -> View<'static> {
        let cells = self.cells.borrowed().into_owned();
        View { masks: self.masks.clone(), ..View::without_tables(&self.profile, cells) }
    }

    /// A test that passes every node that can be reached from one, and if `strict` few others.
    #[inline]
    pub fn reach_from(&self, start: Node, strict: bool) -> impl Fn(Node) -> bool {
        let regions = self.regions.as_ref().filter(|_| strict);
        let region = move |node| regions.map_or(0, |regions| regions.of(node));
        let (own, mut others) = (region(start), Vec::new());
        if self.prices.linked {
            let ends = |(from, to, _)| {
                Some((region(self.bounds().node(from)?), region(self.bounds().node(to)?)))
            };
            let mut joins: Vec<_> =
                self.links().all().filter_map(ends).filter(|&(a, b)| a != b && b != 0).collect();
            joins.sort_unstable();
            let mut unseen = vec![own];
            while let Some(from) = unseen.pop() {
                for &(_, to) in joins[joins.partition_point(|join| join.0 < from)..]
                    .iter()
                    .take_while(|join| join.0 == from)
                {
                    if let Err(place) = others.binary_search(&to) {
                        others.insert(place, to);
                        unseen.push(to);
                    }
                }
            }
        }
        move |node| region(node) == own || others.binary_search(&region(node)).is_ok()
    }
}

impl View<'static> {
    /// A view with every table, which must [`follow`](Self::follow) every edit.
    pub fn kept(profile: &Profile, map: &Cells) -> Self {
        let mut view = Self::without_tables(profile, View::cells_for(profile, map).into_owned());
        view.masks = MoveMasks::new(&view);
        view.bits = BitGrid::new(&view);
        view.regions = Some(jobs::at_once(|meter| Regions::unnumbered(&view).number(meter)));
        view
    }

    /// Takes in an edit that the `map` already has. Each effect is told just after it is taken in.
    #[inline]
    pub fn follow(&mut self, map: &Cells, edit: Edit, mut tell: impl FnMut(&Self, Effect)) {
        match edit {
            Edit::Terrain { cell, old, new } if self.profile.size() == 1 => {
                self.set_terrain(cell, [old, new])
                    .into_iter()
                    .for_each(|effect| tell(self, effect));
            }
            Edit::Terrain { cell, .. } => {
                for at in self.footprint().over(cell) {
                    let new = clearance::dearest(&self.profile, map, at);
                    let old = self.cells.get(at).filter(|&old| old != new);
                    if let Some(effect) = old.and_then(|old| self.set_terrain(at, [old, new])) {
                        tell(self, effect);
                    }
                }
            }
            Edit::Link { from, to, old, new } => {
                self.cells.links.to_mut().set(from, to, new);
                // Pricing reads every link, so adding many must not do it for each.
                if old.is_some()
                    || !new.is_some_and(|cost| self.prices.can_add_link(Links::price_of(cost)))
                {
                    self.prices = Prices::new(&self.profile, &self.cells);
                }
                if let Some(effect) = Effect::of(edit, &self.profile) {
                    tell(self, effect);
                }
            }
        }
    }

    fn set_terrain(&mut self, cell: Cell, [old, new]: [Terrain; 2]) -> Option<Effect> {
        if self.cells.set(self.bounds().node(cell)?, [old, new]) {
            self.prices = Prices::new(&self.profile, &self.cells);
        }
        let effect = Effect::of(Edit::Terrain { cell, old, new }, &self.profile)?;
        if effect.flips {
            if let Some(masks) = &mut self.masks {
                masks.flip(cell, &self.moves, self.cells.bounds);
            }
            if let Some(bits) = &mut self.bits {
                bits.flip(cell - self.cells.bounds.min());
            }
            if let Some(regions) = &mut self.regions {
                regions.flip(cell);
            }
        }
        Some(effect)
    }
}
