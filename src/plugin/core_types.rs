//! Makes components of the core's types, which know nothing of the ECS themselves.

use bevy_ecs::{
    component::{ComponentCloneBehavior, Immutable, Mutable, StorageType},
    prelude::*,
};
use bevy_reflect::{impl_reflect_opaque, prelude::*};

use crate::{Grid, Heuristic, Layout, NoRoute, Profile, Route};

macro_rules! component {
    ($name:ident, $mutability:ident) => {
        impl Component for $name {
            const STORAGE_TYPE: StorageType = StorageType::Table;
            type Mutability = $mutability;

            fn clone_behavior() -> ComponentCloneBehavior {
                ComponentCloneBehavior::clone::<Self>()
            }
        }

        impl_reflect_opaque!((in bevy_courser) $name(Clone, Debug, PartialEq, Component));
    };
}

component!(Profile, Mutable);
component!(Heuristic, Mutable);
component!(Route, Immutable);

impl_reflect_opaque!((in bevy_courser) Grid(Clone, Debug, PartialEq, Default));
impl_reflect_opaque!((in bevy_courser) Layout(Clone, Debug, PartialEq, Default));
impl_reflect_opaque!((in bevy_courser) NoRoute(Clone, Debug, PartialEq));
