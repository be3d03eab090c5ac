//! What an edit means to one profile.

use crate::{
    geometry::{Cell, Shape},
    map::{Edit, Profile},
};

/// Some of the steps around a cell have become cheaper, or dearer. An illegal step is the dearest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effect {
    pub cell: Cell,
    pub is_cheaper: bool,
    /// Whether the cell has opened or closed.
    pub flips: bool,
}

impl Effect {
    /// For a unit of one cell, or `None` if the profile cannot tell the difference. The cell of a
    /// link is the one that it leaves.
    #[inline]
    pub fn of(edit: Edit, profile: &Profile) -> Option<Self> {
        match edit {
            Edit::Terrain { cell, old, new } => {
                let [old, new] = [old, new].map(|terrain| profile.price_or_most(terrain));
                (old != new).then_some(Self {
                    cell,
                    is_cheaper: new < old,
                    flips: old.max(new) == u32::MAX,
                })
            }
            Edit::Link { from, old, new, .. } => {
                let is_cheaper = new.is_some_and(|new| old.is_none_or(|old| new < old));
                Some(Self { cell: from, is_cheaper, flips: false })
            }
        }
    }

    /// Every effect that an edit could have on a unit of the profile's size.
    pub fn possible(
        edit: Edit,
        profile: &Profile,
        shape: Shape,
    ) -> impl Iterator<Item = Self> + use<> {
        let footprint = profile.footprint(shape);
        Self::of(edit, profile).into_iter().flat_map(move |effect| {
            footprint.over(effect.cell).map(move |cell| Self { cell, ..effect })
        })
    }
}
