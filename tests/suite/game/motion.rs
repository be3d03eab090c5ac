//! Motion is smooth, and the same at any frame rate.

use super::*;
use crate::drawn;

#[test]
fn the_frame_rate_changes_neither_the_cells_nor_the_tick_of_arrival() {
    let play = |frame: Duration| {
        let mut game = Game::new(drawn("...#..../.#.#.##./.#...#.."));
        game.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
        let agent = game.spawn((0, 2), Goal::at((6, 2)));
        let cells = game.follow(agent);
        game.run(9);
        assert_eq!(game.position(agent), game.nav().position((6, 2)));
        (game.log()[0].0, cells)
    };
    let (tick, cells) = play(Duration::from_secs(1) / 30);
    assert_eq!(play(Duration::from_secs(1) / 144), (tick, cells));
    assert_eq!(play(Duration::from_secs(5)).0, tick);
}

#[test]
fn an_agent_keeps_its_speed_across_cells_and_between_ticks() {
    let mut game = Game::new(Grid::new(40, 1));
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 144));
    let agent = game.spawn((0, 0), (Goal::at((39, 0)), Agent::new(9.0)));
    game.run(9);
    for _ in 0..400 {
        let before = game.position(agent);
        game.run(1);
        let moved = game.position(agent).distance(before);
        assert!((moved - 9.0 * 32.0 / 144.0).abs() < 0.01, "{moved}");
    }
}

#[test]
fn a_fast_agent_is_never_drawn_cutting_a_corner() {
    let mut game = Game::new(drawn(".#...#./.#.#.#./...#..."));
    game.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(1)));
    let agent = game.spawn((0, 0), (Goal::at((6, 0)), Agent::new(200.0)));
    assert!(game.follow(agent).into_iter().all(|cell| game.nav().is_open(cell)));
}

#[test]
fn an_agent_off_centre_glides_and_keeps_its_depth() {
    let mut game = Game::new(Grid::new(3, 1));
    let agent = game.spawn((0, 0), (Goal::at((2, 0)), Transform::from_xyz(0.0, 0.0, 5.0)));
    for _ in 0..60 {
        let before = game.position(agent);
        game.run(1);
        assert!(game.position(agent).distance(before) < 2.01);
    }
    assert_eq!(game.position(agent), Vec3::new(80.0, 16.0, 5.0));
}

#[test]
fn terrain_sets_the_pace_only_when_asked() {
    let mud = Profile::default().with_cost(Terrain::GROUND, 3.0).unwrap();
    let mut game = Game::new(Grid::new(5, 1).with_profile(mud));
    game.spawn((0, 0), Goal::at((4, 0)));
    game.spawn((0, 0), (Goal::at((4, 0)), Agent::default().paced_by_terrain()));
    game.run(200);
    assert_eq!(game.log().iter().map(|event| event.0).collect::<Vec<_>>(), [64, 192]);
}

#[test]
fn a_new_goal_every_frame_gives_smooth_progress() {
    for budget in [250_000, 30] {
        let mut game = Game::with(Grid::new(60, 9), CourserPlugin::default().with_budget(budget));
        let agent = game.spawn((0, 4), Heuristic::EUCLIDEAN);
        for frame in 0..320 {
            let before = game.position(agent);
            game.agent(agent).insert(Goal::at((59, frame % 9)));
            game.run(1);
            assert!(game.position(agent).distance(before) < 2.01);
        }
        assert!(game.cell(agent).0 >= 12, "{:?} on a budget of {budget}", game.cell(agent));
    }
}
