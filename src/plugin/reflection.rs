//! Makes components of the core's types, which know nothing of the ECS themselves.

mod profile;

use bevy_ecs::{
    component::{ComponentCloneBehavior, Immutable, Mutable, StorageType},
    prelude::*,
};
use bevy_reflect::{impl_reflect_opaque, prelude::*};

#[cfg(asset)]
use crate::formats::Rule;
use crate::{geometry::Layout, grid::Grid, map::Profile, route::Route, search::Heuristic};

macro_rules! component {
    ($name:ident, $mutability:ident) => {
        impl Component for $name {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = $mutability;

            fn clone_behavior() -> ComponentCloneBehavior {
                ComponentCloneBehavior::clone::<Self>()
            }
        }
    };
}

component!(Profile, Mutable);
component!(Heuristic, Mutable);
component!(Route, Immutable);

/// Reflects a type as a whole, and lets Bevy's scenes save it if `serde` can.
macro_rules! saved {
    ($name:ident($($traits:ident),*)) => {
        #[cfg(feature = "serde")]
        impl_reflect_opaque!((in bevy_courser) $name(Clone, Debug, PartialEq, Serialize, Deserialize, $($traits),*));
        #[cfg(not(feature = "serde"))]
        impl_reflect_opaque!((in bevy_courser) $name(Clone, Debug, PartialEq, $($traits),*));
    };
}

saved!(Grid(Default));
saved!(Layout(Default));
saved!(Heuristic(Default, Component));
saved!(Route(Component));
#[cfg(asset)]
saved!(Rule(Default));
