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

#[test]
fn isometric_cells_are_diamonds() {
    let layout = Layout::isometric(64.0, 32.0);
    let position = layout.to_world(Shape::Square.centre(Cell::new(2, 0)), Vec3::Z);
    assert_eq!(position, Vec3::new(64.0, 48.0, 1.0));
    for (aside, cell) in
        [(Vec3::X * 30.0, (2, 0)), (Vec3::new(20.0, 10.0, 0.0), (3, 0)), (Vec3::Y * 17.0, (3, 1))]
    {
        assert_eq!(Shape::Square.cell_at(layout.to_point(position + aside)), cell.into());
    }
}

#[test]
fn floors_lie_one_above_another() {
    let layout = Layout::new(1.0).with_plane(Plane::Xz).with_rows(Rows::Down).with_floors(10, 3.0);
    let upstairs = layout.to_world(Vec2::new(2.5, 24.5), Vec3::Y * 0.5);
    assert_eq!(upstairs, Vec3::new(2.5, 6.5, 4.5));
    assert_eq!(layout.to_point(upstairs), Vec2::new(2.5, 24.5));
    assert_eq!(layout.to_world(Vec2::new(2.5, 4.5), upstairs), Vec3::new(2.5, 0.5, 4.5));
}
