//! The kinds of thing that a map is made of. A profile says what each means to it.

#[cfg(plugin)]
use bevy_reflect::prelude::*;

/// Declares a number that names a kind.
macro_rules! kind {
    ($(#[$attribute:meta])* $name:ident($number:ty)) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(
            plugin,
            derive(bevy_reflect::Reflect),
            type_path = "bevy_courser",
            reflect(Clone, Debug, PartialEq, Hash, Default)
        )]
        #[cfg_attr(all(plugin, feature = "serde"), reflect(Serialize, Deserialize))]
        pub struct $name(pub $number);
    };
}

kind! {
    /// What a cell is made of. A [`Profile`](crate::Profile) says what each terrain costs.
    ///
    /// Two ids have a meaning by default. Number your own from 2: `const MUD: Terrain = Terrain(2);`
    Terrain(u8)
}

impl Terrain {
    /// Plain ground, which fills a new grid.
    pub const GROUND: Self = Self(0);
    /// The one terrain that a profile cannot enter unless it gives it a cost.
    pub const WALL: Self = Self(1);
}

kind! {
    /// What lies on the side between two cells. No profile passes a barrier unless it gives it a
    /// cost, and every kind but [`FENCE`](Self::FENCE) blocks sight unless the profile says otherwise.
    ///
    /// Number your own from 2: `const DOOR: Barrier = Barrier(2);`
    ///
    /// ```
    /// # use bevy_courser::prelude::*;
    /// let mut grid = Grid::new(2, 1);
    /// grid.set_barrier((0, 0), (1, 0), Barrier::FENCE)?;
    /// assert!(grid.route((0, 0), (1, 0)).is_err());
    /// assert!(grid.has_line_of_sight((0, 0), (1, 0), grid.profile()));
    ///
    /// grid.set_profile(Profile::default().with_cost(Barrier::FENCE, 2.0)?);
    /// assert_eq!(grid.route((0, 0), (1, 0))?.cost().in_steps(), 3.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("edge", "thin wall", "border"))]
    Barrier(u8)
}

impl Barrier {
    /// A thin wall.
    pub const WALL: Self = Self(0);
    /// A fence, a window or a ledge: it stops feet, and not sight.
    pub const FENCE: Self = Self(1);
}

kind! {
    /// What a [`Link`](crate::Link) is. Every profile may take every kind, unless it says otherwise.
    ///
    /// Number your own from 2: `const JUMP: LinkKind = LinkKind(2);`
    LinkKind(u8)
}

impl LinkKind {
    /// An agent waits at the near end for as long as the link costs, and then appears at the far
    /// end. So it does with your own kinds, unless its profile says otherwise.
    pub const TELEPORTER: Self = Self(0);
    /// An agent walks the straight line between the ends, as on stairs or a ladder.
    pub const STAIRS: Self = Self(1);
}

kind! {
    /// Names a number for each cell, which adds to its cost for those who [opt in](crate::Profile::with_layer):
    /// danger, light, traffic, or another team's zone of control.
    ///
    /// ```
    /// # use bevy_courser::prelude::*;
    /// const DANGER: CostLayer = CostLayer(0);
    /// let mut grid = Grid::new(3, 2).with_profile(Moves::Four);
    /// grid.set_layer_cells(DANGER, [((1, 0), 1.0)])?;
    /// let wary = Request::new((0, 0), (2, 0)).with_layer(DANGER, 5.0)?;
    /// assert_eq!((grid.route((0, 0), (2, 0))?.step_count(), grid.find(&wary)?.step_count()), (2, 4));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[doc(alias("influence map", "danger map", "NavMask"))]
    CostLayer(u16)
}

/// A terrain, a barrier or a kind of link. Wherever one is asked for, any of the three will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
#[cfg_attr(plugin, derive(bevy_reflect::Reflect), reflect(Clone, Debug, PartialEq, Hash))]
#[non_exhaustive]
pub enum Kind {
    /// The cells of a terrain.
    Terrain(Terrain),
    /// The barriers of a kind.
    Barrier(Barrier),
    /// The links of a kind.
    Link(LinkKind),
}

impl From<Terrain> for Kind {
    #[inline]
    fn from(terrain: Terrain) -> Self {
        Self::Terrain(terrain)
    }
}

impl From<Barrier> for Kind {
    #[inline]
    fn from(barrier: Barrier) -> Self {
        Self::Barrier(barrier)
    }
}

impl From<LinkKind> for Kind {
    #[inline]
    fn from(kind: LinkKind) -> Self {
        Self::Link(kind)
    }
}
