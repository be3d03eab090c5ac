//! Shows a [`Profile`] to inspectors as the struct that it shares with its clones.
//!
//! The derive would stop at the `Arc`, and without that a profile would be slow to clone and compare.

use std::{any::Any, fmt, sync::Arc};

use bevy_ecs::reflect::ReflectComponent;
use bevy_reflect::{
    ApplyError, GetTypeRegistration, ReflectCloneError, ReflectFromPtr, ReflectMut, ReflectOwned,
    ReflectRef, TypeInfo, TypeRegistration, TypeRegistry, Typed, impl_type_path,
    prelude::*,
    structs::{FieldIter, StructInfo},
    utility::NonGenericTypeInfoCell,
};

use crate::map::{Profile, Rules};

impl_type_path!((in bevy_courser) Profile);

impl Typed for Profile {
    fn type_info() -> &'static TypeInfo {
        static INFO: NonGenericTypeInfoCell = NonGenericTypeInfoCell::new();
        INFO.get_or_set(|| {
            let fields: Vec<_> = Rules::type_info()
                .as_struct()
                .into_iter()
                .flat_map(StructInfo::iter)
                .cloned()
                .collect();
            TypeInfo::Struct(StructInfo::new::<Self>(&fields))
        })
    }
}

impl GetTypeRegistration for Profile {
    fn get_type_registration() -> TypeRegistration {
        TypeRegistration::of::<Self>()
    }

    fn register_type_dependencies(registry: &mut TypeRegistry) {
        Rules::register_type_dependencies(registry);
        registry.register_type_data::<Self, ReflectComponent>();
        registry.register_type_data::<Self, ReflectDefault>();
        registry.register_type_data::<Self, ReflectFromPtr>();
        registry.register_type_data::<Self, ReflectFromReflect>();
        #[cfg(feature = "serde")]
        {
            registry.register_type_data::<Self, ReflectSerialize>();
            registry.register_type_data::<Self, ReflectDeserialize>();
        }
    }
}

impl FromReflect for Profile {
    fn from_reflect(value: &dyn PartialReflect) -> Option<Self> {
        Rules::from_reflect(value).map(|rules| Self(Arc::new(rules)))
    }
}

/// Writes methods that are each one expression.
macro_rules! methods {
    ($(fn $name:ident($($parameters:tt)*) -> $output:ty = $body:expr;)*) => {
        $(fn $name($($parameters)*) -> $output { $body })*
    };
}

impl Struct for Profile {
    methods! {
        fn field(&self, name: &str) -> Option<&dyn PartialReflect> = self.0.field(name);
        fn field_at(&self, index: usize) -> Option<&dyn PartialReflect> = self.0.field_at(index);
        fn field_mut(&mut self, name: &str) -> Option<&mut dyn PartialReflect> =
            Arc::make_mut(&mut self.0).field_mut(name);
        fn field_at_mut(&mut self, index: usize) -> Option<&mut dyn PartialReflect> =
            Arc::make_mut(&mut self.0).field_at_mut(index);
        fn name_at(&self, index: usize) -> Option<&str> = self.0.name_at(index);
        fn index_of_name(&self, name: &str) -> Option<usize> = self.0.index_of_name(name);
        fn field_len(&self) -> usize = self.0.field_len();
        fn iter_fields(&self) -> FieldIter<'_> = FieldIter::new(self);
    }
}

impl PartialReflect for Profile {
    methods! {
        fn get_represented_type_info(&self) -> Option<&'static TypeInfo> = Some(Self::type_info());
        fn into_partial_reflect(self: Box<Self>) -> Box<dyn PartialReflect> = self;
        fn as_partial_reflect(&self) -> &dyn PartialReflect = self;
        fn as_partial_reflect_mut(&mut self) -> &mut dyn PartialReflect = self;
        fn try_into_reflect(self: Box<Self>) -> Result<Box<dyn Reflect>, Box<dyn PartialReflect>> =
            Ok(self);
        fn try_as_reflect(&self) -> Option<&dyn Reflect> = Some(self);
        fn try_as_reflect_mut(&mut self) -> Option<&mut dyn Reflect> = Some(self);
        fn try_apply(&mut self, value: &dyn PartialReflect) -> Result<(), ApplyError> =
            Arc::make_mut(&mut self.0).try_apply(value);
        fn reflect_ref(&self) -> ReflectRef<'_> = ReflectRef::Struct(self);
        fn reflect_mut(&mut self) -> ReflectMut<'_> = ReflectMut::Struct(self);
        fn reflect_owned(self: Box<Self>) -> ReflectOwned = ReflectOwned::Struct(self);
        fn reflect_clone(&self) -> Result<Box<dyn Reflect>, ReflectCloneError> =
            Ok(Box::new(self.clone()));
        fn reflect_partial_eq(&self, value: &dyn PartialReflect) -> Option<bool> =
            Some(Self::from_reflect(value).is_some_and(|other| other == *self));
        fn debug(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result = fmt::Debug::fmt(self, f);
    }
}

impl Reflect for Profile {
    methods! {
        fn into_any(self: Box<Self>) -> Box<dyn Any> = self;
        fn as_any(&self) -> &dyn Any = self;
        fn as_any_mut(&mut self) -> &mut dyn Any = self;
        fn into_reflect(self: Box<Self>) -> Box<dyn Reflect> = self;
        fn as_reflect(&self) -> &dyn Reflect = self;
        fn as_reflect_mut(&mut self) -> &mut dyn Reflect = self;
        fn set(&mut self, value: Box<dyn Reflect>) -> Result<(), Box<dyn Reflect>> =
            value.take().map(|profile| *self = profile);
    }
}
