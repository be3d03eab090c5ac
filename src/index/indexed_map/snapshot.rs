//! A map and its indexes at one moment, to return to.

use std::sync::Arc;

use super::{IndexedMap, IndexedView};
use crate::{
    graph::View,
    index::{Indexes, shareable::Shareable},
    map::Map,
};

pub(crate) struct MapSnapshot {
    map: Arc<Map>,
    views: Vec<(Arc<View<'static>>, Indexes)>,
    budget: usize,
}

impl IndexedMap {
    pub fn snapshot(&self) -> MapSnapshot {
        let views = self.views.iter().map(|it| (it.view.share(), it.indexes.clone())).collect();
        MapSnapshot { map: self.map.share(), views, budget: self.budget }
    }

    /// It copies only what has been edited since.
    pub fn restore(&mut self, snapshot: &MapSnapshot) {
        if !self.map.is_shared_as(&snapshot.map) {
            self.map = Shareable::of_shared(&snapshot.map, Map::branch_journal);
        }
        let mut old = std::mem::take(&mut self.views);
        for (view, indexes) in &snapshot.views {
            let same = old.extract_if(.., |it| it.view.is_shared_as(view)).next();
            let view = same.map_or_else(|| Shareable::of_shared(view, |_| {}), |it| it.view);
            self.views.push(IndexedView { view, indexes: indexes.clone() });
        }
        self.budget = snapshot.budget;
    }
}
