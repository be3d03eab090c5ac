//! PNG pictures, with a cell for each pixel. Dark is wall.

use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::Fault;
use crate::{geometry::Bounds, grid::Grid, map::Terrain};

pub(super) fn read(bytes: &[u8]) -> Result<Grid, Fault> {
    let damaged = |why| Fault::invalid(format_args!("it is not a whole PNG picture: {why}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    let bounds = Bounds::new((0, 0), width, height).map_err(Fault::invalid)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    if (frame.width, frame.height) != (width, height) {
        return Err(Fault::invalid("the first frame of this animation is not the whole picture"));
    }
    let terrain =
        pixels.chunks_exact(frame.color_type.samples()).map(|pixel| Terrain(is_dark(pixel).into()));
    Ok(Grid::from_terrain(bounds, terrain.collect()))
}

/// Whether it is nearer to black than to white, on white paper.
fn is_dark(pixel: &[u8]) -> bool {
    let sample = |nth: usize| u32::from(pixel[nth]);
    let light = if pixel.len() < 3 {
        sample(0)
    } else {
        (77 * sample(0) + 150 * sample(1) + 29 * sample(2)) / 256
    };
    let opacity = if pixel.len().is_multiple_of(2) { sample(pixel.len() - 1) } else { 255 };
    (255 - light) * opacity >= 128 * 255
}

pub(super) fn write(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = Encoder::new(out, grid.bounds().width(), grid.bounds().height());
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&super::export::spell(grid, 255, 0))?;
    Ok(writer.finish()?)
}
