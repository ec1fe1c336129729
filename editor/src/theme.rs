//! Colours, type and spacing. Colour is kept for meaning: a wire's type, a value's source, a fault.

use egui::{Color32, CornerRadius, FontId, Margin, Stroke, TextStyle, vec2};
use patchcue_graph::FrameColor;
use patchcue_nodes::{Category, Choice, PortType};

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const WELL: Color32 = rgb(0x111317);
pub const CANVAS: Color32 = rgb(0x16181d);
pub const PANEL: Color32 = rgb(0x1e2127);
pub const NODE: Color32 = rgb(0x272b33);
pub const RAISED: Color32 = rgb(0x30353f);
pub const LINE: Color32 = rgb(0x3a404b);
pub const FAINT: Color32 = rgb(0x7c8594);
pub const MUTED: Color32 = rgb(0xaab2c0);
pub const TEXT: Color32 = rgb(0xe6e9ef);

pub const ACCENT: Color32 = rgb(0x5ccfc0);
pub const CONTROL: Color32 = rgb(0x8195b5);
pub const TRIGGER: Color32 = rgb(0xf0b45a);
pub const CLIP: Color32 = rgb(0xb394f0);
pub const PARAM: Color32 = rgb(0x7ab8ff);
pub const RANDOM: Color32 = rgb(0xe690c4);
pub const WARNING: Color32 = rgb(0xe8c95e);
pub const ERROR: Color32 = rgb(0xf2756c);

pub const FONT: f32 = 12.5;
pub const SMALL: f32 = 11.0;
pub const ROW: f32 = 20.0;

pub fn category(category: Category) -> Color32 {
    match category {
        Category::Source => ACCENT,
        Category::Filter => rgb(0x8fc97a),
        Category::Effect => rgb(0xe8936c),
        Category::Control => CONTROL,
        Category::Time => TRIGGER,
        Category::Clip => CLIP,
        Category::Routing => MUTED,
    }
}

pub fn frame(color: FrameColor) -> Color32 {
    match color {
        FrameColor::Amber => TRIGGER,
        FrameColor::Teal => ACCENT,
        FrameColor::Violet => CLIP,
        FrameColor::Green => category(Category::Filter),
        FrameColor::Pink => RANDOM,
        FrameColor::Blue => PARAM,
        FrameColor::Orange => category(Category::Effect),
        FrameColor::Grey => MUTED,
    }
}

/// For the frame or the layer at `index`, if it has no colour of its own.
pub fn in_turn(index: usize) -> FrameColor {
    FrameColor::ALL[index % (FrameColor::ALL.len() - 1)]
}

/// Each parameter has a colour, which marks all that it moves.
pub fn param(index: usize) -> Color32 {
    const COLORS: [Color32; 5] = [PARAM, rgb(0xff9d76), rgb(0xc3e26a), rgb(0xd5a6ff), rgb(0x6fe3f0)];
    COLORS[index % COLORS.len()]
}

pub fn port(port: PortType) -> Color32 {
    match port {
        PortType::Signal => ACCENT,
        PortType::Trigger => TRIGGER,
        PortType::Clip => CLIP,
        PortType::Loop => MUTED,
    }
}

pub fn panel() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(10, 6))
}

pub fn install(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, FONT),
            (TextStyle::Button, FONT),
            (TextStyle::Small, SMALL),
            (TextStyle::Heading, 15.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(SMALL));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size = vec2(ROW, ROW);
        style.spacing.tooltip_width = 340.0;
        style.interaction.selectable_labels = false;

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = NODE;
        visuals.extreme_bg_color = WELL;
        visuals.error_fg_color = ERROR;
        visuals.warn_fg_color = WARNING;
        visuals.weak_text_color = Some(FAINT);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.selection.bg_fill = PANEL.lerp_to_gamma(ACCENT, 0.28);
        visuals.selection.stroke = Stroke::new(1.0, TEXT);
        // A blinking cursor would keep an idle window repainting.
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, MUTED),
            (&mut widgets.inactive, RAISED, TEXT.lerp_to_gamma(MUTED, 0.3)),
            (&mut widgets.hovered, LINE, TEXT),
            (&mut widgets.active, LINE.lerp_to_gamma(ACCENT, 0.2), Color32::WHITE),
            (&mut widgets.open, LINE, TEXT),
        ] {
            widget.bg_fill = fill;
            widget.weak_bg_fill = fill;
            widget.fg_stroke.color = text;
            widget.bg_stroke = Stroke::NONE;
            widget.corner_radius = CornerRadius::same(3);
            widget.expansion = 0.0;
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, RAISED);
    });
}

pub fn dialog() -> egui::Frame {
    panel().inner_margin(18).corner_radius(6).stroke((1.0, LINE))
}
