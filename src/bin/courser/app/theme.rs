//! The palette, in egui's terms.

use bevy_egui::egui::{
    self, Color32, CornerRadius, FontId, Frame, Margin, RichText, Stroke, TextStyle, Theme, vec2,
};

use crate::palette::{
    self, Rgb,
    app::{ACCENT, CONTROL, PANEL, QUIET_TEXT, TEXT},
};

pub const fn colour([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// Text that explains, and should not compete with what it explains.
pub fn quiet(text: impl Into<String>) -> RichText {
    RichText::new(text).color(colour(QUIET_TEXT))
}

pub fn panel_frame() -> Frame {
    Frame::NONE.fill(colour(PANEL)).inner_margin(Margin::symmetric(14, 9))
}

/// A whole number with its thousands set apart.
pub fn count(number: impl Into<u64>) -> String {
    indicatif::HumanCount(number.into()).to_string()
}

pub fn duration(time: std::time::Duration) -> String {
    match time.as_secs_f64() * 1e6 {
        micros @ ..100.0 => format!("{micros:.1} µs"),
        micros @ ..1000.0 => format!("{micros:.0} µs"),
        micros => format!("{:.1} ms", micros / 1e3),
    }
}

pub fn apply(context: &egui::Context) {
    if context.global_style().visuals.panel_fill == colour(PANEL) {
        return;
    }
    context.set_theme(Theme::Dark);
    context.style_mut_of(Theme::Dark, |style| {
        let sizes = [
            (TextStyle::Small, 11.5),
            (TextStyle::Body, 13.5),
            (TextStyle::Button, 13.5),
            (TextStyle::Heading, 20.0),
        ];
        style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(5.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 3.0);
        style.spacing.interact_size.y = 22.0;
        style.spacing.slider_width = 128.0;
        style.spacing.combo_height = 420.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (colour(PANEL), colour(PANEL));
        visuals.extreme_bg_color = colour(palette::BACKDROP);
        visuals.selection.bg_fill = colour(ACCENT);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, colour(CONTROL));
        widgets.noninteractive.fg_stroke.color = colour(TEXT);
        widgets.inactive.fg_stroke.color = colour(TEXT);
        let states = [
            (&mut widgets.inactive, 0.0),
            (&mut widgets.open, 0.06),
            (&mut widgets.hovered, 0.1),
            (&mut widgets.active, 0.18),
        ];
        for (widget, lift) in states {
            let fill = colour(CONTROL).lerp_to_gamma(colour(TEXT), lift);
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            widget.corner_radius = CornerRadius::same(5);
        }
    });
}
