//! Entities that are barriers and links.

use super::*;
use crate::drawn;

#[test]
fn a_partition_bars_the_nearest_side_until_it_moves_or_goes() {
    for shape in [Shape::Square, Shape::Hex(Stagger::OddRows), Shape::Hex(Stagger::EvenColumns)] {
        let mut game = Game::new(Grid::new(4, 4).with_shape(shape));
        let on = |game: &Game, a, b| {
            Transform::from_translation(game.nav().position(a).midpoint(game.nav().position(b)))
        };
        let sides = |game: &Game| {
            game.nav().barriers().map(|it| (it.0.into(), it.1.into())).collect::<Vec<_>>()
        };
        let place = on(&game, (1, 1), (2, 1));
        let [first, second] =
            [(); 2].map(|()| game.app.world_mut().spawn((Partition(Barrier::FENCE), place)).id());
        game.run(1);
        game.agent(first).despawn();
        game.run(1);
        assert_eq!(sides(&game), [((1, 1), (2, 1)), ((2, 1), (1, 1))]);
        let place = on(&game, (1, 1), (1, 2));
        game.agent(second).insert(place);
        game.run(1);
        assert_eq!(sides(&game), [((1, 1), (1, 2)), ((1, 2), (1, 1))]);
        game.agent(second).remove::<Partition>();
        game.run(1);
        assert_eq!(sides(&game), []);
    }
}

#[test]
fn a_ladder_opens_a_way_outlasts_its_grid_and_takes_the_way_with_it() {
    let mut game = Game::new(drawn("..#.."));
    let agent = game.spawn((0, 0), Goal::at((4, 0)));
    game.run(2);
    let place = Transform::from_translation(game.nav().position((1, 0)));
    let ladder = game.app.world_mut().spawn((LinkTo::new((3, 0), 1.0).both_ways(), place)).id();
    assert_eq!(game.follow(agent).last(), Some(&(4, 0)));
    **game.nav_mut() = drawn("..#...");
    game.run(1);
    assert_eq!(game.nav().links().count(), 2);
    game.agent(ladder).despawn();
    assert_eq!(game.nav().links().count(), 0);
}

#[test]
fn a_link_that_cannot_be_made_changes_nothing() {
    let mut game = Game::new(Grid::new(3, 1));
    for link in [LinkTo::new((9, 9), 1.0), LinkTo::new((0, 0), 1.0), LinkTo::new((2, 0), f32::NAN)]
    {
        game.app.world_mut().spawn(link);
    }
    game.app.world_mut().spawn(Influence::new(CostLayer(0), u32::MAX, f32::NAN));
    game.app.world_mut().spawn((Partition::default(), Transform::from_xyz(f32::NAN, 1e30, 0.0)));
    game.run(2);
    assert_eq!(**game.nav(), Grid::new(3, 1));
}

#[test]
fn a_partition_takes_nothing_off_a_grid_that_has_replaced_its_own() {
    let mut game = Game::new(Grid::new(3, 1));
    let place = Transform::from_translation(
        game.nav().position((0, 0)).midpoint(game.nav().position((1, 0))),
    );
    let wall = game.app.world_mut().spawn((Partition(Barrier::WALL), place)).id();
    game.run(1);
    **game.nav_mut() = (**game.nav()).clone();
    game.agent(wall).despawn();
    game.run(1);
    assert_eq!(game.nav().barrier((0, 0), (1, 0)), Some(Barrier::WALL));
}
