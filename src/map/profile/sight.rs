//! What a profile can see through, and over.

use super::{Profile, ProfileError, moving::check_height};
use crate::map::{Barrier, Height, Kind};

impl Profile {
    /// Lets it see and shoot through a terrain or a barrier, such as water or a window.
    ///
    /// By default it sees through the terrains that it can enter, and through [`Barrier::FENCE`].
    #[must_use]
    pub fn with_transparent(self, kind: impl Into<Kind>) -> Self {
        self.with_opacity(kind.into(), false)
    }

    /// Makes a terrain or a barrier block its sight, such as smoke or a curtain.
    #[must_use]
    pub fn with_opaque(self, kind: impl Into<Kind>) -> Self {
        self.with_opacity(kind.into(), true)
    }

    pub(super) fn with_opacity(self, kind: Kind, is_opaque: bool) -> Self {
        self.with(|rules| _ = rules.opaque.insert(kind, is_opaque))
    }

    /// Sets how far above the ground its lines of sight begin and end, which by default is 1.
    /// Ground that rises above such a line blocks it.
    ///
    /// # Errors
    /// If the height is not from 0 to 100,000.
    pub fn with_eye_height(self, height: f32) -> Result<Self, ProfileError> {
        let height = check_height(height)?;
        Ok(self.with(|rules| rules.eye_height = height))
    }

    #[inline]
    pub(crate) fn eye_height(&self) -> Height {
        self.0.eye_height
    }

    #[inline]
    pub(crate) fn is_opaque(&self, kind: Kind) -> bool {
        self.0.opaque.get(&kind).copied().unwrap_or_else(|| match kind {
            Kind::Barrier(barrier) => barrier != Barrier::FENCE,
            Kind::Terrain(terrain) => self.price(terrain) == 0,
            Kind::Link(_) => self.price_for(kind).is_none(),
        })
    }
}
