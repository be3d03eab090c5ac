//! Saved games.

use bevy_courser::{
    formats::{Export, Scene},
    prelude::*,
};
use bevy_ecs::reflect::AppTypeRegistry;
use bevy_reflect::{
    ReflectFromReflect,
    serde::{ReflectDeserializer, ReflectSerializer},
};
use proptest::prelude::*;
use serde::de::DeserializeSeed;

use crate::oracle::{config, rich_worlds};

/// Every later release must read this.
const VERSION_1: &str = r#"{"version":1,"min":[-1,0],"size":[3,2],"shape":"Square",
    "profile":{"moves":"Four","size":1,"costs":[[2,0.5],[3,null]]},
    "ground":[[0,1],[1,1],[2,2],[3,1],[0,1]],"links":[[[-1,0],[1,0],2.5]]}"#;

fn round_trip<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_grid_comes_back_as_it_was(world in rich_worlds(12)) {
        prop_assert_eq!(round_trip(&world.grid()), world.grid());
    }
}

#[test]
fn a_grid_of_version_1_opens() {
    let grid: Grid = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(grid.route((-1, 1), (1, 1)).unwrap().cost().to_string(), "4.50");
}

#[test]
fn a_damaged_or_newer_grid_is_refused_with_the_cause() {
    let changes = [
        (r#""version":1"#, r#""version":3"#, "version 3"),
        ("[3,1],", "[3,4000000000],", "6 cells"),
        ("[3,2]", "[300000,2]", "limit"),
        (r#""size":1"#, r#""size":0"#, "wide"),
        ("[1,0],2.5", "[9,0],2.5", "outside"),
        (r#""Four""#, r#"{"Custom":[[0,0]]}"#, "a move"),
    ];
    for (from, to, cause) in changes {
        let error = serde_json::from_str::<Grid>(&VERSION_1.replace(from, to)).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn covers_are_left_to_their_obstacles() {
    let mut grid = Grid::new(2, 1);
    grid.cover(1, [(1, 0)], Terrain::WALL);
    assert_eq!(round_trip(&grid), Grid::new(2, 1));
}

#[test]
fn an_agents_components_come_back_as_they_were() {
    let goals = [Goal::at((1, 2)).next_to(), Goal::nearest([(3, 4)]).within(2).or_closest()];
    let parts = (
        Agent::new(3.0).smoothed(),
        Waypoints::patrol(goals),
        Heuristic::HEX.weighted(1.5),
        Layout::isometric(2.0, 1.0),
    );
    assert_eq!(round_trip(&parts), parts);
    assert!(serde_json::to_string(&Heuristic::custom(|_, _| 0.0)).is_err());
}

/// Bevy's scenes name each type by its path, so a path must stay when its file moves.
#[test]
fn components_that_bevy_has_saved_by_reflection_open() {
    let mut app = bevy_app::App::new();
    app.add_plugins(CourserPlugin::default());
    let registry = app.world().resource::<AppTypeRegistry>().read();
    let files = [
        include_str!("../fixtures/version-1-components.jsonl"),
        include_str!("../fixtures/version-2-components.jsonl"),
    ];
    for saved in files.into_iter().flat_map(str::lines) {
        let text = &mut serde_json::Deserializer::from_str(saved);
        let read = ReflectDeserializer::new(&registry).deserialize(text).expect(saved);
        let id = read.get_represented_type_info().unwrap().type_id();
        let made = registry.get_type_data::<ReflectFromReflect>(id).unwrap().from_reflect(&*read);
        let made = made.expect(saved).into_partial_reflect();
        assert_eq!(
            serde_json::to_string(&ReflectSerializer::new(&*made, &registry)).unwrap(),
            saved
        );
    }
    assert!(registry.get_with_type_path("bevy_courser::plugin::nav_grid::OnGrid").is_some());
}

#[test]
fn a_grid_that_was_made_too_large_does_not_pass_for_an_empty_one() {
    let grid = Grid::new(20_000, 10);
    assert_ne!(grid, Grid::default());
    assert_eq!(grid.route((0, 0), (1, 1)), Err(NoRoute::GridTooLarge));
    let errors = [
        Grid::try_new(20_000, 10).unwrap_err().to_string(),
        serde_json::to_string(&grid).unwrap_err().to_string(),
        Export::Text.write(&grid, &mut Vec::new()).unwrap_err().to_string(),
        Scene::new(grid, ()).to_text().unwrap_err().to_string(),
    ];
    assert!(
        errors.iter().all(|why| why.contains("20000 × 10 cells is past the limit")),
        "{errors:?}"
    );
}

/// Every later release must read this too.
const VERSION_2: &str = r#"{"version":2,"min":[0,0],"size":[3,2],"shape":"Square",
    "profile":{"moves":{"WithRules":["Four",{"costs":[[{"barrier":1},0.5],[{"link":1},2.0]],
    "blocked":[{"link":3}],"layers":[[4,2.0]],"diagonal":1.5,"move_costs":[[[1,0],1.25]],"climb":[1.0,2.0],
    "flying":null,"voxel_steps":null,"headroom":null,"eye_height":0.5,"opaque":[[{"terrain":2},true]],
    "crossings":[[{"link":1},"hand-over"]]}]},"size":1,"costs":[]},"ground":[[0,6]],"links":[],
    "more":{"floor_rows":1,"links":[[[2,0],[2,1],3.0,1]],"barriers":[[[0,0],[1,0],1]],
    "heights":[[0.0,5],[0.25,1]],"layers":[[4,[[0.0,1],[1.5,1],[0.0,4]]]]}}"#;

#[test]
fn a_grid_of_version_2_opens_whole() {
    let grid: Grid = serde_json::from_str(VERSION_2).unwrap();
    assert_eq!(grid.route((0, 0, 0), (2, 0, 1)).unwrap().cost(), Cost::from_steps(12.75));
    assert_eq!(serde_json::to_string(&grid).unwrap(), VERSION_2.replace(char::is_whitespace, ""));
}

/// Such a format reads whatever follows a record as part of it, if the record has gained a field.
#[test]
fn a_format_without_field_names_reads_version_1_and_all_that_has_been_added() {
    type Saved = (Grid, Profile, Goal, FlowField, u8);
    let read = |bytes: &[u8]| postcard::from_bytes::<Saved>(bytes).unwrap();
    let (grid, profile, goal, field, last) = read(include_bytes!("../fixtures/version-1.postcard"));
    assert_eq!((&grid, &profile), (&serde_json::from_str(VERSION_1).unwrap(), grid.profile()));
    assert_eq!((goal, Vec::from(field), last), (Goal::at((1, 2)).within(3), vec![Cell::X], 77));

    let grid: Grid = serde_json::from_str(VERSION_2).unwrap();
    let goals = [
        Goal::at_3d((1, 2, 3)).between(2, 5).with_clear_shot(),
        Goal::along(&grid.route((0, 0), (2, 1)).unwrap()),
    ];
    let fields = [FlowField::away_from([(1, 1)]), FlowField::weighted([((1, 1), -2.5)]).unwrap()];
    for (goal, field) in goals.into_iter().zip(fields) {
        let saved = (grid.clone(), grid.profile().clone(), goal, field, 77_u8);
        let loaded = read(&postcard::to_vec(&saved).unwrap());
        assert_eq!((&loaded.0, &loaded.1, &loaded.2, loaded.4), (&saved.0, &saved.1, &saved.2, 77));
        assert_eq!(format!("{:?}", loaded.3), format!("{:?}", saved.3));
    }
}

#[test]
fn a_route_comes_back_as_it_was_and_a_damaged_one_is_refused() {
    let mut grid = crate::drawn("...#./.#.#.");
    grid.link((2, 1), (4, 0), 2.0).unwrap();
    let route = grid.route((0, 1), (4, 1)).unwrap();
    assert_eq!(round_trip(&route), route);
    let damaged = serde_json::to_string(&route).unwrap().replace(",2,false", ",-2,false");
    assert!(serde_json::from_str::<Route>(&damaged).unwrap_err().to_string().contains("a leg"));
}
