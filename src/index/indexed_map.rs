//! A map together with its kept views and their indexes, which every edit keeps in step.

#[cfg(plugin)]
mod snapshot;

use std::ops::Deref;

#[cfg(plugin)]
pub(crate) use self::snapshot::MapSnapshot;
use super::{Indexes, Urgency, shareable::Shareable};
use crate::{
    geometry::{Cell, Node},
    graph::{Body, View},
    map::{Cells, Edit, Follower, Journal, Map, Profile},
    route::NoRoute,
    search::{Estimator, LowerBound, MOST_SHORTCUTS, Pool, Shortcut},
    tiles::{TileSearch, Tiled},
};

/// All that a question reads.
pub(crate) struct IndexedMap {
    map: Shareable<Map>,
    /// That of the map's own profile comes first.
    views: Vec<IndexedView>,
    /// The bytes that the indexes of all views may take.
    budget: usize,
    pub pool: Pool,
    pub tile_pool: Pool<TileSearch>,
}

#[derive(Clone)]
pub(crate) struct IndexedView {
    view: Shareable<View<'static>>,
    indexes: Indexes,
}

impl IndexedView {
    fn new(profile: &Profile, cells: &Cells) -> Self {
        let view = View::kept(profile, cells);
        Self { indexes: Indexes::new(&view), view: Shareable::new(view) }
    }
}

impl Follower for Vec<IndexedView> {
    #[inline]
    fn follow(&mut self, cells: &Cells, edit: Edit) {
        for kept in self {
            if matches!(edit, Edit::Barrier { .. } | Edit::Height { .. })
                && kept.view.is_outgrown_by(cells)
            {
                *kept = IndexedView::new(&kept.view.profile, cells);
            } else {
                kept.view.follow(cells, edit, |view, effect| kept.indexes.follow(view, effect));
                kept.indexes.follow_edit(&kept.view, edit);
            }
        }
    }
}

/// A profile's kept view, or else one that is made for the occasion.
pub(crate) enum ViewRef<'a> {
    Kept(&'a IndexedView),
    /// With the indexes of any kept view that differs only in its cost layers.
    Temporary(Box<View<'a>>, Option<&'a Indexes>),
}

impl<'a> ViewRef<'a> {
    #[inline]
    pub fn indexes(&self) -> Option<&'a Indexes> {
        if let Self::Kept(kept) = self { Some(&kept.indexes) } else { None }
    }

    #[cfg(plugin)]
    #[inline]
    pub fn kept(&self) -> Option<&'a View<'static>> {
        if let Self::Kept(kept) = self { Some(&kept.view) } else { None }
    }

    /// `None` if it cannot be searched by tiles.
    #[inline]
    pub fn tiled(&self) -> Option<Tiled<'_>> {
        match self {
            Self::Kept(kept) => kept.indexes.tiles.as_ref()?.of(&kept.view),
            Self::Temporary(view, like) => like.as_ref()?.tiles.as_ref()?.lent_to(view),
        }
    }

    /// The cheapest few of the links that beat a formula, and one more if there is one. They are
    /// known already if the formula `is_auto`.
    #[inline]
    pub fn shortcuts(&self, formula: &Estimator<impl LowerBound>, is_auto: bool) -> Vec<Shortcut> {
        let known = match self {
            _ if !self.prices.linked => return Vec::new(),
            Self::Kept(kept) => Some(&kept.indexes),
            Self::Temporary(_, like) => *like,
        };
        if let Some(known) = known.filter(|_| is_auto) {
            return known.shortcuts.iter(self).take(MOST_SHORTCUTS + 1).collect();
        }
        let mut links: Vec<_> =
            self.usable_links().filter(|&link| formula.is_beaten_by(link)).collect();
        links.sort_by_key(|link| link.2);
        links.truncate(MOST_SHORTCUTS + 1);
        links
    }
}

impl<'a> Deref for ViewRef<'a> {
    type Target = View<'a>;

    #[inline]
    fn deref(&self) -> &View<'a> {
        match self {
            Self::Kept(kept) => &kept.view,
            Self::Temporary(view, _) => view,
        }
    }
}

/// The map can be read directly, but changed only through [`IndexedMap::edit`].
impl Deref for IndexedMap {
    type Target = Map;

    #[inline]
    fn deref(&self) -> &Map {
        &self.map
    }
}

/// A copy goes its own way, so it shares no revision with the original.
impl Clone for IndexedMap {
    fn clone(&self) -> Self {
        let (pool, tile_pool) = (self.pool.clone(), self.tile_pool.clone());
        Self {
            map: Shareable::new(self.map.fork()),
            views: self.views.clone(),
            budget: self.budget,
            pool,
            tile_pool,
        }
    }
}

impl IndexedMap {
    pub fn new(map: Map, profile: &Profile, budget: usize) -> Self {
        Self {
            views: vec![IndexedView::new(profile, map.cells())],
            map: Shareable::new(map),
            budget,
            pool: Pool::default(),
            tile_pool: Pool::default(),
        }
    }

    /// The map, and the follower to give each of its edits.
    #[inline]
    pub fn edit(&mut self) -> (&mut Map, &mut impl Follower) {
        (&mut self.map, &mut self.views)
    }

    /// Changes the map with nobody following, and then makes every view afresh.
    pub fn rebuild_after(&mut self, change: impl FnOnce(&mut Map)) {
        change(&mut self.map);
        for kept in &mut self.views {
            *kept = IndexedView::new(&kept.view.profile, self.map.cells());
        }
    }

    #[inline]
    pub fn profile(&self) -> &Profile {
        &self.views[0].view.profile
    }

    pub fn set_profile(&mut self, profile: &Profile) {
        if profile != self.profile() {
            let position = self.keep(profile);
            self.views.swap(0, position);
            self.views.remove(position);
            self.map.restart_journal();
        }
    }

    /// Keeps a profile's view, and returns its position.
    pub fn keep(&mut self, profile: &Profile) -> usize {
        self.views.iter().position(|kept| kept.view.profile == *profile).unwrap_or_else(|| {
            self.views.push(IndexedView::new(profile, self.map.cells()));
            self.views.len() - 1
        })
    }

    /// The map's own profile always stays.
    pub fn retain(&mut self, mut keep: impl FnMut(&Profile) -> bool) {
        let own = self.profile().clone();
        self.views.retain(|kept| kept.view.profile == own || keep(&kept.view.profile));
    }

    /// The kept view of a profile, or of the map's own.
    #[inline]
    pub fn kept(&self, profile: Option<&Profile>) -> Option<(&View<'static>, &Indexes)> {
        self.find(profile).map(|kept| (&*kept.view, &kept.indexes))
    }

    /// The view of a profile, or of the map's own.
    #[inline]
    pub fn view(&self, profile: Option<&Profile>) -> ViewRef<'_> {
        let temporary = || self.temporary_view(profile.unwrap_or(self.profile()));
        self.find(profile).map_or_else(temporary, ViewRef::Kept)
    }

    /// It borrows the tables of any kept view that differs only in its cost layers.
    fn temporary_view(&self, profile: &Profile) -> ViewRef<'_> {
        let like = self.views.iter().find(|IndexedView { view, .. }| {
            (profile.has_layers() || view.profile.has_layers())
                && view.profile.without_layers() == profile.without_layers()
        });
        let view = match like {
            Some(like) => like.view.with_layers_of(profile, self.cells()),
            None => View::temporary(profile, self.cells()),
        };
        ViewRef::Temporary(Box::new(view), like.map(|like| &like.indexes))
    }

    /// Whether a profile can stand on a cell, with room for its whole size.
    #[inline]
    pub fn can_stand(&self, cell: Cell, profile: &Profile) -> bool {
        Body { cells: self.cells(), profile }.can_stand(cell)
    }

    /// Makes some edits. Once there have been very many, the views stop following, and are made afresh.
    pub fn edit_many<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        edit: impl Fn(&mut Map, T, &mut Option<&mut Vec<IndexedView>>),
    ) {
        let (mut items, most) = (items.into_iter(), self.most_followed());
        let before = self.journal().revision();
        while self.journal().revision().edits_since(before) < most as u64 {
            let Some(item) = items.next() else { return };
            edit(&mut self.map, item, &mut Some(&mut self.views));
        }
        self.rebuild_after(|map| items.for_each(|item| edit(map, item, &mut None)));
    }

    /// The same, where so many of the items are known to be `changes`.
    pub fn edit_counted<T>(
        &mut self,
        changes: usize,
        items: impl IntoIterator<Item = T>,
        edit: impl Fn(&mut Map, T, &mut Option<&mut Vec<IndexedView>>),
    ) {
        if changes < self.most_followed() {
            return self.edit_many(items, edit);
        }
        self.rebuild_after(|map| items.into_iter().for_each(|item| edit(map, item, &mut None)));
    }

    /// Following an edit costs as much as making the tables afresh for some dozens of cells.
    fn most_followed(&self) -> usize {
        Journal::CAPACITY.max(self.bounds().area() / 64)
    }

    #[inline]
    fn find(&self, profile: Option<&Profile>) -> Option<&IndexedView> {
        self.views.iter().find(|kept| profile.is_none_or(|profile| kept.view.profile == *profile))
    }

    /// The node of a cell where a route can begin.
    #[inline]
    pub fn start_node(&self, view: &View, start: Cell) -> Result<Node, NoRoute> {
        match view.bounds().node(start) {
            Some(node) if view.is_open(start) => Ok(node),
            _ if self.size_error.is_some() => Err(NoRoute::GridTooLarge),
            _ if self.bounds().area() == 0 => Err(NoRoute::EmptyGrid),
            _ if self.bounds().contains(start) => Err(NoRoute::StartBlocked),
            _ => Err(NoRoute::StartOutside),
        }
    }

    /// The closest cell, as the crow flies, that a profile can stand on.
    pub fn nearest_open(&self, cell: Cell, profile: &Profile) -> Option<Cell> {
        let view = Some(self.view(Some(profile))).filter(|view| view.has_open_cell())?;
        view.cells()
            .closest(self.bounds().clamp(cell), profile.floor_gap(), |cell| view.is_open(cell))
            .map(|(_, found)| found[0])
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    /// Also frees the indexes that there are.
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        self.views.iter_mut().for_each(|kept| kept.indexes = Indexes::new(&kept.view));
    }

    pub fn upkeep(&mut self, urgency: Urgency, work: &mut u64) {
        for position in 0..self.views.len() {
            self.upkeep_of(position, urgency, work);
        }
    }

    /// Builds for one view, in the bytes that the others leave.
    pub fn upkeep_of(&mut self, position: usize, urgency: Urgency, work: &mut u64) {
        let used: usize = self.views.iter().map(|kept| kept.indexes.bytes()).sum();
        let IndexedView { view, indexes } = &mut self.views[position];
        indexes.upkeep(view, self.budget.saturating_sub(used - indexes.bytes()), urgency, work);
    }
}
