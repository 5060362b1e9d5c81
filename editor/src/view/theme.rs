//! The color theme. It is mostly gray, so that a saturated color indicates a type, a category or an error.

use effuse::Type;
use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Visuals, vec2};

pub const BACKGROUND: Color32 = from_hex(0x111318);
pub const CANVAS: Color32 = from_hex(0x16181e);
pub const PANEL: Color32 = from_hex(0x1d2027);
pub const NODE: Color32 = from_hex(0x272b34);
pub const BORDER: Color32 = from_hex(0x353a46);
pub const TEXT: Color32 = from_hex(0xdde1e9);
pub const WEAK_TEXT: Color32 = from_hex(0x939cae);
pub const ACCENT: Color32 = from_hex(0x6cb6ff);
pub const ERROR: Color32 = from_hex(0xff7b7b);
pub const PARAMETER: Color32 = from_hex(0xd3a8ff);

const fn from_hex(rgb: u32) -> Color32 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

/// Sets the style and the input options of `ctx`.
pub fn apply_theme(ctx: &egui::Context) {
    ctx.set_theme(egui::Theme::Dark);
    // A text field must lose focus, and so commit its text, in the frame of the press that selects another node.
    ctx.options_mut(|options| options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses);
    ctx.global_style_mut(|style| {
        let font_sizes =
            [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.0), (TextStyle::Heading, 17.0)];
        for (text_style, size) in font_sizes {
            style.text_styles.insert(text_style, FontId::proportional(size));
        }
        style.spacing.item_spacing = vec2(6.0, 5.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.interaction.selectable_labels = false;
        set_visuals(&mut style.visuals);
    });
}

fn set_visuals(visuals: &mut Visuals) {
    visuals.panel_fill = PANEL;
    visuals.window_fill = PANEL;
    visuals.extreme_bg_color = BACKGROUND;
    visuals.window_stroke = Stroke::new(1.0, BORDER);
    visuals.weak_text_color = Some(WEAK_TEXT);
    visuals.selection.bg_fill = from_hex(0x2f5580);
    visuals.selection.stroke = Stroke::new(1.0, TEXT);
    visuals.slider_trailing_fill = true;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke.color = BORDER;
    let state_fills = [
        (&mut widgets.noninteractive, CANVAS),
        (&mut widgets.inactive, BORDER),
        (&mut widgets.hovered, from_hex(0x434a59)),
        (&mut widgets.active, from_hex(0x4d566a)),
        (&mut widgets.open, BORDER),
    ];
    for (state, fill) in state_fills {
        state.bg_fill = fill;
        state.weak_bg_fill = fill;
        state.fg_stroke.color = TEXT;
        state.corner_radius = CornerRadius::same(4);
        state.expansion = 0.0;
    }
}

/// Returns the color of sockets and wires of the type `ty`.
pub fn get_type_color(ty: Type) -> Color32 {
    from_hex(match ty {
        Type::Float | Type::Int | Type::Bool => 0xa9b4c8,
        Type::Vec2 => 0x6fd3a0,
        Type::Vec3 => 0x8f9bff,
        Type::Vec4 => 0xe58fd6,
        Type::Color => 0xf0c55f,
        Type::Image | Type::Model => 0xff9468,
        Type::Mesh => 0x5fd4e0,
        _ => 0x7b8496,
    })
}

/// Returns the header color of nodes in `category`.
pub fn get_category_color(category: &str) -> Color32 {
    from_hex(match category {
        "input" => 0x6b3f47,
        "math" => 0x394760,
        "noise" | "pattern" => 0x6b5236,
        "sdf" => 0x386050,
        "space" => 0x484380,
        "color" | "composite" => 0x66602f,
        "filter" | "look" => 0x643f6e,
        "mesh" | "water" => 0x2c5c6e,
        _ => 0x474d5a,
    })
}

/// Returns the color of the pass at `index`. Hues advance by the golden angle, so consecutive passes contrast.
pub fn get_pass_color(index: usize) -> Color32 {
    let hue = (0.55 + 0.382 * index as f32).fract();
    egui::ecolor::Hsva::new(hue, 0.7, 0.85, 1.0).into()
}
