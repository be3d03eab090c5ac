//! Cells and points convert both ways.

use bevy_courser::{Plane, Rows, prelude::*};
use glam::{Vec2, Vec3, vec2, vec3};

const STAGGERS: [Stagger; 4] =
    [Stagger::OddRows, Stagger::EvenRows, Stagger::OddColumns, Stagger::EvenColumns];

#[test]
fn a_point_just_left_of_zero_is_in_cell_minus_one() {
    let point = Layout::default().to_point(vec3(-0.01, 0.0, 0.0));
    assert_eq!(Shape::Square.cell_at(point), Cell::new(-1, 0));
}

#[test]
fn a_hex_has_six_neighbours_that_touch_on_screen() {
    for shape in STAGGERS.map(Shape::Hex) {
        let bounds = Bounds::new((-4, -4), 9, 9).unwrap();
        let grid = Grid::from_fn(bounds, |_| Terrain::GROUND).with_shape(shape);
        for from in Bounds::new((-2, -2), 4, 4).unwrap().cells() {
            let neighbours =
                bounds.cells().filter(|&to| grid.step_cost(from, to, grid.profile()).is_some());
            let gaps: Vec<_> =
                neighbours.map(|to| shape.centre(from).distance(shape.centre(to))).collect();
            assert!(
                gaps.len() == 6 && gaps.iter().all(|gap| (gap - 1.0).abs() < 1e-5),
                "{shape:?}"
            );
        }
    }
}

#[test]
fn a_point_belongs_to_the_hex_with_the_nearest_centre() {
    for shape in STAGGERS.map(Shape::Hex) {
        for point in Bounds::new((-20, -20), 40, 40).unwrap().cells().map(|it| it.as_vec2() * 0.137)
        {
            let gap = |cell| shape.centre(cell).distance(point);
            let nearest =
                Bounds::new((-6, -6), 12, 12).unwrap().cells().map(gap).fold(9.0, f32::min);
            assert!(gap(shape.cell_at(point)) - nearest < 1e-5, "{shape:?} {point}");
        }
    }
}

#[test]
fn a_layout_places_rows_and_keeps_the_third_coordinate() {
    let layout = Layout::new(10.0).with_origin(vec2(100.0, 0.0));
    for (plane, rows, expected) in [
        (Plane::Xy, Rows::Up, vec3(110.0, 20.0, 7.0)),
        (Plane::Xy, Rows::Down, vec3(110.0, -20.0, 7.0)),
        (Plane::Xz, Rows::Up, vec3(110.0, 7.0, -20.0)),
        (Plane::Xz, Rows::Down, vec3(110.0, 7.0, 20.0)),
    ] {
        let layout = layout.with_plane(plane).with_rows(rows);
        assert_eq!(layout.to_world(vec2(1.0, 2.0), Vec3::splat(7.0)), expected);
        assert_eq!(layout.to_point(expected), Vec2::new(1.0, 2.0));
    }
}
