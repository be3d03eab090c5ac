//! The pictures in `assets/`. They are vectors, rasterised for the size at which they are shown.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_courser::Terrain;
use bevy_egui::egui::{self, ColorImage, TextureHandle, TextureId, TextureOptions};
use resvg::{tiny_skia, usvg};

macro_rules! asset {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name, ".svg"))
    };
}

/// By terrain id.
pub const TILES: [&str; 6] = [
    asset!("tiles/ground"),
    asset!("tiles/wall"),
    asset!("tiles/road"),
    asset!("tiles/grass"),
    asset!("tiles/mud"),
    asset!("tiles/water"),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Sprite {
    Tile(Terrain),
    Agent,
    Knight,
    Flag,
    Disc,
    Eraser,
    Pan,
    Portal,
    Select,
}

impl Sprite {
    fn svg(self) -> &'static str {
        match self {
            Self::Tile(terrain) => TILES[usize::from(terrain.0) % TILES.len()],
            Self::Agent => asset!("pieces/agent"),
            Self::Knight => asset!("pieces/knight"),
            Self::Flag => asset!("pieces/flag"),
            Self::Disc => asset!("pieces/disc"),
            Self::Eraser => asset!("pieces/eraser"),
            Self::Portal => asset!("pieces/portal"),
            Self::Select => asset!("pieces/select"),
            Self::Pan => asset!("pieces/pan"),
        }
    }
}

#[derive(Resource, Default)]
pub struct Sprites(HashMap<(Sprite, u32), TextureHandle>);

impl Sprites {
    /// A texture for showing a sprite `width` points wide.
    pub fn get(&mut self, context: &egui::Context, sprite: Sprite, width: f32) -> TextureId {
        // Three sizes for each doubling keep it crisp, and the cache small.
        let pixels = (width * context.pixels_per_point()).clamp(4.0, 1024.0);
        let side = ((pixels.log2() * 3.0).ceil() / 3.0).exp2() as u32;
        let texture = self.0.entry((sprite, side)).or_insert_with(|| {
            let pixels = rasterise(sprite.svg(), side);
            let image = ColorImage::from_rgba_premultiplied([side as usize; 2], &pixels);
            context.load_texture("sprite", image, TextureOptions::LINEAR)
        });
        texture.id()
    }
}

/// Premultiplied RGBA, `side` pixels square.
pub fn rasterise(svg: &str, side: u32) -> Vec<u8> {
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers::default())
        .expect("our art is valid SVG");
    let mut pixmap = tiny_skia::Pixmap::new(side, side).expect("no side is zero");
    let scale = side as f32 / tree.size().width();
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    pixmap.take()
}
