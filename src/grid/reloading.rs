//! Takes in a file that has been saved again.

use rustc_hash::FxHashSet;

use super::Grid;

impl Grid {
    /// Becomes what a file is now, given what that was `before`. What the file never had, such as a
    /// link in a Tiled map, is the game's own and stays.
    ///
    /// It edits piece by piece where it can, so that only the agents that are affected reroute.
    pub(crate) fn follow_file(&mut self, before: Option<&Self>, now: &Self) {
        let blank = Self::default();
        let before = before.unwrap_or(&blank);
        let profile = self.profile().clone().following(before.profile(), now.profile());
        let keeps_floors = now.floor_rows().or(before.floor_rows()).is_none()
            || self.floor_rows() == now.floor_rows();
        if (self.bounds(), self.shape()) != (now.bounds(), now.shape()) || !keeps_floors {
            *self =
                now.without_indexes().with_profile(profile).with_index_budget(self.map.budget());
            return;
        }
        self.set_profile(profile);
        self.set_many(now.bounds().cells().zip(now.terrain().iter().copied()));

        // All that follows is valid on `now`, which has the same cells.
        let kept: FxHashSet<_> = now.links().map(|it| (it.from, it.to, it.kind)).collect();
        self.remove_links(before.links().filter(|it| !kept.contains(&(it.from, it.to, it.kind))));
        _ = self.add_links(now.links());
        for (from, to, _) in before.barriers().filter(|it| now.barrier(it.0, it.1).is_none()) {
            self.remove_barrier(from, to);
        }
        for (from, to, barrier) in now.barriers() {
            _ = self.set_one_way_barrier(from, to, barrier);
        }
        if before.has_heights() || now.has_heights() {
            _ = self.set_heights(&now.heights().collect::<Vec<_>>());
        }
        for layer in before.layers().chain(now.layers()) {
            let values: Vec<_> =
                now.bounds().cells().map(|it| now.layer_value(layer, it)).collect();
            _ = self.set_layer(layer, &values);
        }
    }
}
