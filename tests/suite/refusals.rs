//! Bad input gets a typed error, and changes nothing.

use bevy_courser::{LinkError, MapError, ProfileError, prelude::*};

#[test]
fn a_bad_edit_is_refused_whole() {
    let mut grid = Grid::new_3d(3, 2, 2);
    let (before, layer, cell) = (grid.revision(), CostLayer(0), Cell::new);
    for far in [(2, 0), (1, 1), (0, 0), (1, 2)] {
        assert_eq!(
            grid.set_barrier((0, 0), far, Barrier::WALL),
            Err(MapError::NoSharedSide(Cell::ZERO, far.into()))
        );
    }
    // These rows are next to each other, but on two floors.
    assert!(matches!(
        grid.set_one_way_barrier((0, 1), (0, 2), Barrier::WALL),
        Err(MapError::NoSharedSide(..))
    ));
    let sides = [((0, 0), (1, 0), Barrier::WALL), ((2, 0), (3, 0), Barrier::WALL)];
    assert_eq!(grid.set_barriers(sides), Err(MapError::Outside(cell(3, 0))));
    grid.remove_barrier(Cell::MIN, Cell::MAX);

    assert!(matches!(
        grid.set_layer(layer, &[1.0; 11]),
        Err(MapError::WrongCount { expected: 12, found: 11, .. })
    ));
    assert!(matches!(grid.set_heights(&[1.0; 13]), Err(MapError::WrongCount { .. })));
    assert_eq!(grid.set_height((0, 4), 1.0), Err(MapError::Outside(cell(0, 4))));
    assert!(matches!(grid.set_height((0, 2, 0), 1.0), Err(MapError::Outside(_))));
    for bad in [f32::NAN, f32::INFINITY, -2e6] {
        let values: [f32; 12] = std::array::from_fn(|nth| if nth == 11 { bad } else { 1.0 });
        assert!(matches!(grid.set_layer(layer, &values), Err(MapError::LayerValue(_))));
        assert!(matches!(
            grid.set_layer_cells(layer, [((0, 0), 1.0), ((1, 0), bad)]),
            Err(MapError::LayerValue(_))
        ));
        assert!(matches!(grid.set_heights(&values), Err(MapError::Height(_))));
        assert!(matches!(
            grid.weighted_field([((0, 0), bad)], grid.profile()),
            Err(MapError::StartingValue(_))
        ));
    }

    let good = Link::new((0, 0), (2, 3), 1.0).unwrap();
    let (mut outside, mut free) = (good, good);
    (outside.to, free.cost) = (cell(9, 9), Cost::ZERO);
    assert_eq!(grid.add_links([good, outside]), Err(LinkError::Outside(cell(9, 9))));
    assert_eq!(grid.add_links([good, free]), Err(LinkError::Cost(0.0)));
    assert_eq!((grid.revision(), &grid), (before, &Grid::new_3d(3, 2, 2)));
}

#[test]
fn a_bad_rule_is_refused() {
    let plain = Profile::default;
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        assert!(matches!(plain().with_layer(CostLayer(0), bad), Err(ProfileError::Weight(_))));
        assert!(matches!(
            Request::default().with_layer(CostLayer(0), bad),
            Err(ProfileError::Weight(_))
        ));
        assert!(matches!(plain().with_climb(1.0, bad), Err(ProfileError::Height(_))));
        assert!(matches!(plain().with_eye_height(bad), Err(ProfileError::Height(_))));
        assert!(matches!(plain().with_diagonal_cost(bad), Err(ProfileError::Cost(_))));
        assert!(matches!(plain().with_cost(Barrier::FENCE, bad), Err(ProfileError::Cost(_))));
    }
    assert_eq!(plain().with_cost(LinkKind::STAIRS, 0.0), Err(ProfileError::Cost(0.0)));
    assert_eq!(plain().with_move_cost((2, 0), 1.0), Err(ProfileError::NoSuchMove(Cell::new(2, 0))));
    assert_eq!(plain().with_voxel_steps(u32::MAX, 1), Err(ProfileError::VoxelSteps(u32::MAX, 1)));
    assert_eq!(plain().with_headroom(0), Err(ProfileError::Headroom(0)));
}

#[test]
fn questions_about_cells_far_off_any_floor_have_answers() {
    let profiles =
        [Profile::default().flying(), Profile::default().with_voxel_steps(5, 5).unwrap()];
    let shapes = [Shape::Square, Shape::Hex(Stagger::OddRows), Shape::Hex(Stagger::EvenColumns)];
    for (rows, shape) in
        [1, 2, 3, u32::MAX].into_iter().flat_map(|rows| shapes.map(|shape| (rows, shape)))
    {
        for profile in profiles.iter().flat_map(|it| [it.clone(), it.clone().with_size(2).unwrap()])
        {
            let mut grid =
                Grid::new(4, 6).with_shape(shape).with_floors(rows).with_profile(profile.clone());
            for far in [Cell::MIN, Cell::MAX, Cell::new(0, i32::MAX), Cell::new(1, i32::MIN)] {
                let near = Approach::between(1, u32::MAX).with_clear_shot().or_closest();
                _ = grid.find(
                    &Request::new((1, 1), far).with_approach(near).with_goal_size(u32::MAX, 0),
                );
                assert!(!grid.can_stand(far, &profile) && !grid.connects((1, 1), far, &profile));
                assert!(!grid.has_line_of_sight((1, 1), far, &profile));
                assert_eq!(grid.step_cost((1, 1), far, &profile), None);
                assert_eq!(grid.field_of_view(far, u32::MAX, &profile).cells().len(), 0);
                assert!(grid.field_of_view((1, 1), u32::MAX, &profile).contains((1, 1)));
                assert_eq!(
                    (grid.get(far.extend(i32::MAX)), grid.regions(&profile).of(far)),
                    (None, None)
                );
                grid.fill(far.extend(i32::MIN), (-far.y.signum(), 9, i32::MAX), Terrain::GROUND);
            }
        }
    }
}
