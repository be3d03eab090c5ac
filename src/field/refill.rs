//! Fills a field within a budget, over as many ticks as that takes, while the map is edited.

use super::{Field, Seeds};
use crate::{graph::Direction, index::IndexedMap, map::Profile, tiles::Fill};

#[derive(Clone)]
pub(crate) struct Refill {
    /// It has the revision at which the filling began.
    field: Field,
    /// `None` for a field that is filled at once.
    fill: Option<Box<Fill>>,
}

impl Refill {
    /// Only a field with plain goals is filled in slices, since its agents can search meanwhile.
    pub fn begin(map: &IndexedMap, seeds: Seeds, profile: &Profile, work: u64) -> Self {
        let (view, mut field) = (map.view(Some(profile)), Field::unfilled(map, seeds, profile));
        let is_sliced = field.seeds.are_plain() && view.node_count() as u64 > 2 * work.max(1 << 12);
        let fill = view.tiled().filter(|_| is_sliced).and_then(|tiled| {
            (field.bounds, field.ends) = (view.bounds(), field.seeds.open_nodes(&view));
            Fill::begin(&tiled, Direction::Backward, &field.ends)
        });
        Self { field, fill }
    }

    pub fn is_for(&self, seeds: &Seeds, profile: &Profile) -> bool {
        self.field.seeds == *seeds && self.field.profile == *profile
    }

    /// Gives itself back if the work runs out first.
    pub fn advance(mut self, map: &IndexedMap, work: &mut u64) -> Result<Field, Box<Self>> {
        let (view, edits) =
            (map.view(Some(&self.field.profile)), map.journal().since(self.field.revision));
        // If edits come too fast for the journal, slices would never end.
        if let (Some(fill), Some(tiled), Some(edits)) = (&mut self.fill, view.tiled(), edits) {
            match fill.advance(&tiled, &mut self.field.distances, work) {
                None => return Err(Box::new(self)),
                // A tile may have been crossed before an edit, and swept after it.
                Some(true)
                    if self.field.mend(map, tiled.cells_changed_by(edits), &mut { u64::MAX }) =>
                {
                    return Ok(self.field);
                }
                Some(_) => {}
            }
        }
        self.field.fill(map, work);
        Ok(self.field)
    }
}
