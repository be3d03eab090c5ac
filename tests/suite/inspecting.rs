//! What an inspector sees of components, and what it may do to them.

use bevy_app::App;
use bevy_courser::{Status, prelude::*};
use bevy_ecs::prelude::*;
use bevy_reflect::{ReflectRef, prelude::*};

#[test]
fn a_goal_and_a_journey_can_be_opened() {
    let mut goal = Goal::at((3, 4));
    *goal.path_mut::<i32>("place.0.x").unwrap() = 9;
    assert_eq!(goal, Goal::at((9, 4)));
    let journey = Journey::default();
    assert_eq!(journey.path::<Status>("state.intent.status"), Ok(&Status::Idle));
    assert_eq!(journey.path::<Cell>("state.progress.cell"), Ok(&journey.cell()));
    assert_eq!(journey.path::<Option<Entity>>("binding.grid"), Ok(&None));
}

#[test]
fn applying_a_goal_or_a_profile_leaves_nothing_of_the_old_one() {
    let [a, b] = [1, 2].map(|index| Entity::from_raw_u32(index).unwrap());
    let pairs = [
        [Goal::nearest([(9, 9), (2, 2)]), Goal::nearest([(5, 5)])],
        [Goal::nearest_entity([a, b]), Goal::entity(b)],
    ];
    for [mut old, new] in pairs {
        old.apply(&new);
        assert_eq!(old, new);
    }
    let mut profile = Profile::default().with_blocked(Terrain(2));
    profile.apply(&Profile::default());
    assert_eq!(profile, Profile::default());
}

#[test]
fn an_edit_to_a_profile_leaves_its_clones_alone_and_stays_within_limits() {
    let original = Profile::default().with_cost(Terrain(2), 3.0).unwrap();
    let mut profile = original.clone();
    *profile.path_mut::<Moves>("moves").unwrap() = Moves::Four;
    assert_eq!((profile.moves(), original.moves()), (&Moves::Four, &Moves::EIGHT));
    for (typed, size) in [(0, 1), (u32::MAX, Profile::MAX_SIZE)] {
        *profile.path_mut::<u32>("size").unwrap() = typed;
        assert_eq!(profile.size(), size);
        let request = Request::new((5, 5), (9, 9)).with_profile(profile.clone());
        assert_eq!(Grid::new(20, 20).find(&request).unwrap().step_count(), 8);
    }
    profile.apply(&original);
    assert_eq!(Profile::from_reflect(&profile), Some(original));
}

#[test]
fn every_field_of_those_components_has_a_registered_type() {
    fn visit(value: &dyn PartialReflect, is_known: &impl Fn(&dyn PartialReflect) -> bool) -> usize {
        assert!(is_known(value), "{}", value.reflect_type_path());
        let ReflectRef::Struct(fields) = value.reflect_ref() else { return 0 };
        (0..fields.field_len()).map(|nth| 1 + visit(fields.field_at(nth).unwrap(), is_known)).sum()
    }
    let mut app = App::new();
    app.add_plugins(CourserPlugin::default());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let is_known = |value: &dyn PartialReflect| {
        registry.get_with_type_path(value.reflect_type_path()).is_some()
    };
    let components: [&dyn Reflect; 3] =
        [&Goal::at((1, 1)), &Journey::default(), &Profile::default()];
    for component in components {
        assert!(visit(component.as_partial_reflect(), &is_known) >= 3);
        assert!(registry.get_type_data::<ReflectComponent>(component.as_any().type_id()).is_some());
    }
}
