//! Work that waits for a later tick, or is not done at all.

use super::*;
use crate::tiles::marsh;

#[test]
fn a_large_flow_field_is_filled_over_several_ticks_and_is_right_in_spite_of_edits() {
    let mut game = Game::with(marsh(200, 3.0), CourserPlugin::default().with_budget(4000));
    let flow = game.app.world_mut().spawn(FlowField::toward([(100, 100)])).id();
    let agent = game.spawn((90, 90), Goal::flow(flow));
    let mut ticks = 0;
    while game.app.world().get::<FlowField>(flow).unwrap().field().is_none() {
        game.nav_mut().set((110 + ticks, 95 + 3 * ticks % 40), Terrain((ticks % 3) as u8));
        game.run(1);
        ticks += 1;
    }
    let fresh = game.nav().flow_field([(100, 100)], game.nav().profile());
    let field = game.app.world().get::<FlowField>(flow).unwrap().field().unwrap();
    assert!(game.nav().bounds().cells().all(|cell| field.cost(cell) == fresh.cost(cell)));
    assert!((5..80).contains(&ticks), "{ticks}");
    assert_eq!(game.follow(agent).last(), Some(&(100, 100)));
}

#[test]
fn mining_a_wall_makes_only_those_search_again_whom_it_could_help() {
    let mut grid = Grid::new_3d(90, 90, 2);
    grid.fill((45, 0, 0), (45, 89, 0), Terrain::WALL);
    for foot in [(5, 45), (85, 45)].map(Cell::from) {
        let stairs = Link::new(foot, grid.cell(foot.extend(1)), 1.0).unwrap();
        grid.add_links(stairs.both_ways()).unwrap();
    }
    let mut game = Game::new(grid);
    let mut send = |start, goal| game.spawn(start, (Goal::at_3d(goal), Agent::new(0.01)));
    let helped = send((40, 80), (50, 80, 0));
    let others: Vec<_> = (0..40).map(|nth| send((nth, 5), (50 + nth % 30, 12, 1))).collect();
    game.run(5);
    game.app.add_systems(
        FixedUpdate,
        (|journeys: Query<&Journey>, mut most: Local<usize>| {
            *most += journeys.iter().filter(|it| it.status() == Status::Queued).count();
            assert!(*most <= 1, "{} searched again", *most);
        })
        .after(CourserSystems::Notice)
        .before(CourserSystems::Plan),
    );
    game.nav_mut().set((45, 89, 0), Terrain::GROUND);
    game.run(2);
    assert_eq!(game.told(helped), [Told::Rerouted]);
    assert!(others.iter().all(|&agent| game.told(agent).is_empty()));
}

#[test]
fn a_flow_field_is_filled_although_edits_outrun_the_journal() {
    let mut game = Game::with(marsh(200, 3.0), CourserPlugin::default().with_budget(600));
    let flow = game.app.world_mut().spawn(FlowField::toward([(100, 100)])).id();
    let is_filled = (0..10).any(|tick| {
        game.nav_mut().fill((10, 150), (49, 189), Terrain(tick % 2));
        game.run(1);
        game.app.world().get::<FlowField>(flow).unwrap().field().is_some()
    });
    assert!(is_filled);
}
