//! One profile's cells and tables.

mod following;

use std::borrow::Cow;

use super::{
    BitGrid, Body, MoveMasks, Regions, WideMasks, clearance, prices::Prices, surcharge::Surcharge,
};
use crate::{
    geometry::{Bounds, Cell, Footprint, Lattice, Metric, MoveSet, Node, STRAIGHT, Shape},
    jobs,
    map::{Cells, Links, Profile, Terrain},
};

/// A kept view owns its cells. A temporary one borrows the map's, unless its unit is wide.
#[derive(Clone)]
pub(crate) struct View<'map> {
    pub profile: Profile,
    /// For a wide unit, its [`clearance`] map.
    cells: Cells<'map>,
    /// For a wide unit, the map's own cells.
    beneath: Option<Box<Cells<'map>>>,
    pub moves: MoveSet,
    pub(super) reversed_moves: MoveSet,
    pub prices: Prices,
    pub(super) layers: Surcharge,
    /// Whether anything between two open cells can stop a move: barriers, heights or floors.
    pub has_edges: bool,
    /// Where open terrain is not enough, whether the unit can stand on each node. If that list is
    /// empty, its [`Body`] is asked each time.
    footing: Option<Cow<'map, [bool]>>,
    /// The metric and weight of the `auto` heuristic.
    pub tightest: (Metric, u32),
    /// Without these a search asks the step rule: slower, with the same result.
    pub masks: Option<Cow<'map, MoveMasks>>,
    pub wide_masks: Option<Cow<'map, WideMasks>>,
    /// Only for the moves that have a [`Connectivity`](crate::geometry::Connectivity).
    pub bits: Option<BitGrid>,
    pub regions: Option<Cow<'map, Regions>>,
}

impl<'map> View<'map> {
    /// A view for one question, which for a unit of one cell costs nothing for each cell of the map.
    pub fn temporary(profile: &Profile, map: &'map Cells) -> Self {
        let cells = match profile.size() {
            1 => (map.borrowed(), None),
            _ => (clearance::map(profile, map), Some(map.borrowed())),
        };
        Self::without_tables(profile, cells, Surcharge::new(profile, map))
    }

    /// A view that borrows this one's tables, for a profile that differs only in its cost layers.
    pub fn with_layers_of(&'map self, profile: &Profile, map: &Cells) -> Self {
        let cells = (self.cells.borrowed(), self.beneath.as_deref().map(Cells::borrowed));
        Self {
            footing: self.footing.as_deref().map(Cow::Borrowed),
            masks: self.masks.as_deref().map(Cow::Borrowed),
            wide_masks: self.wide_masks.as_deref().map(Cow::Borrowed),
            regions: self.regions.as_deref().map(Cow::Borrowed),
            ..Self::without_tables(profile, cells, Surcharge::new(profile, map))
        }
    }

    fn without_tables(
        profile: &Profile,
        (cells, beneath): (Cells<'map>, Option<Cells<'map>>),
        layers: Surcharge,
    ) -> Self {
        let (moves, map) = (profile.move_set(cells.lattice), beneath.as_ref().unwrap_or(&cells));
        let body = Body { cells: map, profile };
        let has_edges = body.meets_edges() || cells.lattice.has_floors();
        let is_bulky = profile.size() > 1 || profile.headroom() > 1 || body.needs_support();
        Self {
            profile: profile.clone(),
            tightest: Metric::tightest(&moves),
            reversed_moves: moves.reversed(),
            prices: Prices::new(profile, &moves, &cells, map),
            moves,
            layers,
            has_edges,
            footing: (has_edges && is_bulky).then(Cow::default),
            cells,
            beneath: beneath.map(Box::new),
            masks: None,
            wide_masks: None,
            bits: None,
            regions: None,
        }
    }

    #[inline]
    pub fn cells(&self) -> &Cells<'map> {
        &self.cells
    }

    /// The cells as they are to a unit of any size. They have no cost layers.
    #[inline]
    pub fn map(&self) -> &Cells<'map> {
        self.beneath.as_deref().unwrap_or(&self.cells)
    }

    #[inline]
    pub fn body(&self) -> Body<'_> {
        Body { cells: self.map(), profile: &self.profile }
    }

    #[inline]
    pub fn bounds(&self) -> Bounds {
        self.cells.bounds
    }

    #[inline]
    pub fn shape(&self) -> Shape {
        self.cells.shape()
    }

    #[inline]
    pub fn lattice(&self) -> Lattice {
        self.cells.lattice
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
        &self.map().links
    }

    #[inline]
    pub fn footprint(&self) -> Footprint {
        self.profile.footprint(self.shape())
    }

    /// Whether open terrain is not enough for it to stand on.
    pub(super) fn is_bulky(&self) -> bool {
        self.footing.is_some()
    }

    /// Whether the unit can stand on a cell whose terrain is open.
    #[inline]
    pub(super) fn has_footing(&self, cell: Cell) -> bool {
        self.footing.as_ref().is_none_or(|footing| self.look_up_footing(footing, cell))
    }

    #[inline(never)]
    fn look_up_footing(&self, footing: &[bool], cell: Cell) -> bool {
        let known = self.bounds().node(cell).and_then(|node| footing.get(node as usize));
        known.copied().unwrap_or_else(|| self.body().can_stand(cell))
    }

    /// Whether the unit can stand on each node.
    pub fn openings(&self) -> impl Iterator<Item = bool> {
        let is_open = |(node, &terrain): (Node, &Terrain)| {
            self.prices.of(terrain) > 0
                && (self.footing.is_none() || self.has_footing(self.bounds().cell(node)))
        };
        (0..).zip(self.terrain()).map(is_open)
    }

    /// About how much work keeping it took.
    #[cfg(plugin)]
    pub fn effort(&self) -> u64 {
        let cells = self.node_count() as u64;
        if self.is_bulky() || self.moves.changes_floors() {
            10 * cells
        } else if self.has_edges {
            cells
        } else {
            cells / 4
        }
    }

    /// Whether any terrain is open to the unit.
    pub fn has_open_cell(&self) -> bool {
        self.cells.present().any(|terrain| self.prices.of(terrain) > 0)
    }

    /// Whether every legal move can be undone by another.
    #[inline]
    pub fn is_reversible(&self) -> bool {
        let has_ledges = || {
            self.profile.climb().is_some_and(|[up, down]| up != down) && self.body().minds_heights()
        };
        self.moves.is_symmetric()
            && !(self.has_edges && (self.map().barriers.any_is_one_way() || has_ledges()))
    }

    /// No move costs more, and cost layers add no more to a link.
    pub fn dearest_move(&self) -> u64 {
        let price = self.prices.dearest + self.layers.greatest() * self.prices.hundredth;
        let sides = if self.moves.changes_floors() { Profile::MAX_VOXEL_STEPS + 1 } else { 2 };
        self.moves.longest().max(STRAIGHT * self.moves.scale()) * price
            + u64::from(sides) * self.prices.dearest_toll
    }

    /// What one of a [`Metric`]'s units costs at the least.
    #[inline]
    pub fn cheapest_unit(&self) -> u64 {
        self.prices.cheapest * self.moves.scale()
    }

    /// The squared distance between two cells, by which the closest to a goal is chosen.
    #[inline]
    pub fn crow_flight(&self, a: Cell, b: Cell) -> u64 {
        self.lattice().squared_distance(a, b, self.profile.floor_gap())
    }

    /// The bits, if all open cells cost the same, so that they tell all there is to know of moves.
    #[inline]
    pub fn even_bits(&self) -> Option<&BitGrid> {
        self.bits.as_ref().filter(|_| self.prices.cheapest == self.prices.dearest)
    }

    /// A copy for a job that searches it while edits go on. It leaves out cost layers.
    pub fn snapshot(&self) -> View<'static> {
        let own = |cells: &Cells| cells.borrowed().into_owned();
        let cells = (own(&self.cells), self.beneath.as_deref().map(own));
        View {
            prices: self.prices.clone(),
            footing: self.footing.as_deref().map(|footing| footing.to_vec().into()),
            masks: self.masks.as_deref().cloned().map(Cow::Owned),
            wide_masks: self.wide_masks.as_deref().cloned().map(Cow::Owned),
            ..View::without_tables(&self.profile, cells, Surcharge::default())
        }
    }

    /// A test that passes every node that can be reached from one, and if `strict` few others.
    #[inline]
    pub fn reach_from(&self, start: Node, strict: bool) -> impl Fn(Node) -> bool {
        let reach = self.regions.as_deref().filter(|_| strict).map(|it| it.reach_from(self, start));
        move |node| reach.as_ref().is_none_or(|reach| reach(node))
    }
}

impl View<'static> {
    /// A view with every table, which must [`follow`](Self::follow) every edit.
    pub fn kept(profile: &Profile, map: &Cells) -> Self {
        let View { cells, beneath, layers, .. } = View::temporary(profile, map);
        let cells = (cells.into_owned(), beneath.map(|cells| cells.into_owned()));
        let mut view = Self::without_tables(profile, cells, layers);
        if view.footing.is_some() {
            view.footing = Some(view.openings().collect());
        }
        view.masks = MoveMasks::new(&view).map(Cow::Owned);
        view.wide_masks = WideMasks::new(&view).map(Cow::Owned);
        view.bits = BitGrid::new(&view);
        let regions = jobs::at_once(|meter| Regions::unnumbered(&view).number(Some(&view), meter));
        view.regions = Some(Cow::Owned(regions));
        view
    }
}
