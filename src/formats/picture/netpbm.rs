//! PGM pictures, in bytes or in text. Robots' maps that have been retouched are often PPM under that name.

use std::borrow::Cow;

use super::Picture;
use crate::{formats::Fault, geometry::Bounds};

/// Takes a number, after any spaces and comments, and the one space that ends it.
fn take_number(bytes: &mut &[u8]) -> Option<u32> {
    while let [b'#', comment @ ..] = bytes.trim_ascii_start() {
        *bytes = &comment[comment.iter().position(|it| matches!(it, b'\n' | b'\r'))?..];
    }
    let mut parts = bytes.trim_ascii_start().splitn(2, u8::is_ascii_whitespace);
    let number = str::from_utf8(parts.next()?).ok()?.parse().ok();
    *bytes = parts.next().unwrap_or_default();
    number
}

pub(super) fn read(bytes: &[u8]) -> Result<Picture, Fault> {
    let damaged = |why| Fault::invalid(format_args!("it is not a whole PGM picture: {why}"));
    let [b'P', kind @ (b'2' | b'3' | b'5' | b'6'), rest @ ..] = bytes else {
        return Err(damaged("it does not begin with P2 or P5"));
    };
    let (is_text, channels, mut rest) =
        (*kind < b'5', if matches!(kind, b'3' | b'6') { 3 } else { 1 }, rest);
    let [Some(width @ 1..), Some(height @ 1..), Some(white @ 1..=0xffff)] =
        [(); 3].map(|()| take_number(&mut rest))
    else {
        return Err(damaged("it needs a width, a height and a greatest value"));
    };
    let bounds = Bounds::new((0, 0), width, height).map_err(Fault::invalid)?;
    let (count, scaled) = (channels * bounds.area(), |value: u32| super::scaled(value, white));
    let samples: Cow<[u8]> = match white {
        _ if is_text => {
            std::iter::from_fn(|| take_number(&mut rest)).take(count + 1).map(scaled).collect()
        }
        255 => rest[..count.min(rest.len())].into(),
        ..255 => rest.iter().take(count).map(|&it| scaled(it.into())).collect(),
        _ => rest
            .as_chunks()
            .0
            .iter()
            .take(count)
            .map(|&it| scaled(u16::from_be_bytes(it).into()))
            .collect(),
    };
    if samples.len() != count {
        return Err(damaged(&format!("it does not have {width} × {height} values")));
    }
    Ok(Picture::of(bounds, &samples, channels))
}
