//! No window and no renderer: a guard patrols, and the server reports where it is.

use std::time::Duration;

use bevy_app::{ScheduleRunnerPlugin, prelude::*};
use bevy_courser::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::TimePlugin;

fn main() {
    let each_tick = ScheduleRunnerPlugin::run_loop(Duration::from_secs_f64(1.0 / 64.0));
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, each_tick, CourserPlugin::default()))
        .add_systems(Startup, |mut commands: Commands| {
            let mut grid = Grid::new(32, 32);
            grid.fill((8, 8), (23, 23), Terrain::WALL);
            grid.prepare();
            commands.spawn(NavGrid::new(grid));
            let posts = [(31, 0), (0, 31), (31, 31)].map(Goal::at);
            commands.spawn((Agent::new(40.0), Waypoints::once(posts)));
        })
        .add_observer(|arrived: On<Arrived>| println!("the guard is at {}", arrived.cell))
        .add_systems(Update, |rounds: Query<&Waypoints>, mut exit: MessageWriter<AppExit>| {
            if rounds.is_empty() {
                exit.write(AppExit::Success);
            }
        })
        .run();
}
