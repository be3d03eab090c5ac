//! Who makes way for whom in a running game.

/// An agent pushes only those of its own side that are no heavier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Precedence {
    pub weight: u8,
    pub side: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mobility {
    /// It can be pushed.
    Yielding,
    /// It moves only for its own goal.
    Pinned,
    /// It does not move at all.
    Frozen,
}

impl Precedence {
    /// Whether the game lets another push one that has this.
    #[inline]
    pub fn yields_to(self, other: Self, mobility: Mobility) -> bool {
        mobility == Mobility::Yielding && self.side == other.side && self.weight <= other.weight
    }
}
