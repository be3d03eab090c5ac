//! Saved grids and scenes.

use bevy_courser::{formats::Scene, prelude::*};

use super::trial::{Trial, check};

/// With the unit's profile for its own, and without the covers, which are not saved.
fn to_save(trial: &Trial) -> Grid {
    let mut grid = trial.grid.clone().with_profile(trial.profile.clone());
    (0..3).for_each(|key| grid.uncover(key));
    grid
}

#[test]
fn a_grid_comes_back_from_json_as_it_was() {
    check(100, |trial, (): &mut ()| {
        let grid = to_save(trial);
        let text = serde_json::to_string(&grid).unwrap();
        assert!(serde_json::from_str::<Grid>(&text).unwrap() == grid, "{text}");
    });
}

#[test]
fn a_grid_comes_back_from_a_scene_as_it_was() {
    check(100, |trial, (): &mut ()| {
        let grid = to_save(trial);
        let text = Scene::new(grid.clone(), ()).to_text().unwrap();
        assert!(text.parse::<Scene>().unwrap().grid == grid, "{text}");
    });
}
