//! PNG pictures.

use std::io::{self, Cursor, Write};

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};

use super::{Picture, scaled};
use crate::{
    formats::{Fault, export::spell},
    geometry::Bounds,
    grid::Grid,
};

pub(super) fn read(bytes: &[u8]) -> Result<Picture, Fault> {
    let damaged = |why| Fault::invalid(format_args!("it is not a whole PNG picture: {why}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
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
    if frame.bit_depth == BitDepth::Sixteen {
        pixels = pixels
            .as_chunks()
            .0
            .iter()
            .map(|&it| scaled(u16::from_be_bytes(it).into(), 0xffff))
            .collect();
    }
    Ok(Picture::of(bounds, &pixels, frame.color_type.samples()))
}

pub(in crate::formats) fn write(grid: &Grid, out: &mut dyn Write) -> io::Result<()> {
    let mut encoder = Encoder::new(out, grid.bounds().width(), grid.bounds().height());
    encoder.set_color(ColorType::Grayscale);
    encoder.set_depth(BitDepth::Eight);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&spell(grid, 255, 0))?;
    Ok(writer.finish()?)
}
