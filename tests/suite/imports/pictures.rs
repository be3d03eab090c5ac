//! Pictures, and the occupancy maps of robots.

use bevy_courser::formats::MapAnchor;
use glam::{Vec2, Vec3};
use png::{BitDepth::*, ColorType::*};

use super::*;

pub fn png(colour: png::ColorType, depth: png::BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

#[test]
fn dark_and_unknown_pixels_are_walls_and_clear_ones_are_not() {
    for bytes in [
        png(Grayscale, One, &[0b1010_0000]),
        png(Grayscale, Sixteen, &[255, 255, 20, 0, 200, 0]),
        png(Rgb, Eight, &[255, 255, 0, 0, 0, 200, 230, 230, 230]),
        png(Rgba, Eight, &[0, 0, 0, 0, 40, 40, 40, 255, 0, 0, 0, 60]),
        png(Grayscale, Eight, &[254, 205, 254]),
        png(Grayscale, Eight, &[255, 128, 255]),
        b"P2\n# by a robot\n3 1 # pixels\n15\n15 0\n14".into(),
        b"P5 3 1 65535\n\xff\xff\x01\xff\xf0\x00".into(),
        b"P6 3 1 255\n\xfe\xfe\xfe\xcd\xcd\xcd\xfe\xfe\xfe".into(),
    ] {
        assert_eq!(
            read(&Rule::default(), &[("a.png", &bytes)]).unwrap(),
            drawn(".#."),
            "{bytes:?}"
        );
    }
}

#[test]
fn a_deep_mask_is_asked_about_and_a_speck_of_grey_is_no_unknown() {
    assert_eq!(
        asked(read(&Rule::default(), &[("a.png", &png(Grayscale, Sixteen, &[0, 0, 0, 1, 0, 0]))]))
            .1,
        ["0", "1"]
    );
    assert_eq!(
        read(&Rule::default(), &[("a.pgm", b"P2 5 1 255 0 150 150 204 255")]).unwrap(),
        drawn("#....")
    );
}

#[test]
fn a_rule_picks_shades() {
    let rule = walls("0").with_cost("100-200".parse().unwrap(), 3.0);
    let grid = read(&rule, &[("a.pgm", b"P2 4 1 255 0 40 120 255")]).unwrap();
    assert_eq!(grid.terrain(), [1, 0, 2, 0].map(Terrain));
}

#[test]
fn a_robots_map_is_open_only_where_it_is_known_to_be_free() {
    let by = |settings: &str| {
        let text = format!(
            "# Saved by a robot\nimage: /home/robot/floor.pgm\nresolution: 0.5\norigin:\n- -1.0\n- 2\n- 0\n{settings}"
        );
        import(
            &Rule::default(),
            &[
                ("maps/a.yaml", text.as_bytes()),
                ("maps/floor.pgm", b"P2 5 1 255 0 100 205 220 254"),
            ],
        )
    };
    for (settings, row) in [
        ("", "###.."),
        ("free_thresh: 0.25", "###.."),
        ("free_thresh: 0.1", "####."),
        ("negate: 1", ".####"),
        ("mode: raw", ".####"),
    ] {
        assert_eq!(by(settings).unwrap().grid, drawn(row), "{settings}");
    }
    let metres = by("").unwrap().layout(MapAnchor::World).to_world(Vec2::splat(0.5), Vec3::ZERO);
    assert_eq!(metres.to_array(), [-0.75, 2.25, 0.0]);
    assert!(by("free_thresh: low").unwrap_err().to_string().contains("`free_thresh` is `low`"));
}

#[test]
fn a_picture_that_is_cut_short_or_too_large_is_refused() {
    for (bytes, expected) in
        [("P5 3 2 255\nabc", "does not have 3 × 2 values"), ("P5 99999 9 255\n", "past the limit")]
    {
        assert!(
            read(&Rule::default(), &[("a.pgm", bytes.as_bytes())])
                .unwrap_err()
                .to_string()
                .contains(expected)
        );
    }
}
