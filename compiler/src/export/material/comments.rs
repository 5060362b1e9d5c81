//! The comments that tell the user of an exported shader how to use it.

use super::images::{Image, Images};
use crate::assets::{Asset, Shape};
use crate::emit::material::Uniform;
use crate::export::get_effect_name;
use crate::graph::Graph;

/// The punctuation that has no special meaning in a comment or a string of any target.
const SAFE_PUNCTUATION: &str = ".,:;-_/()'%+=!?";

/// Returns a user's `text` on one line, without any character that could end a comment or a string or continue a line.
pub(super) fn sanitize_comment_text(text: &str) -> String {
    let sanitize_character = |character: char| match character {
        '"' | '`' => '\'',
        _ if character.is_alphanumeric() || SAFE_PUNCTUATION.contains(character) => character,
        _ => ' ',
    };
    let sanitized_text: String = text.chars().map(sanitize_character).collect();
    sanitized_text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the comment at the top of a file: the name and help of `graph`, followed by `usage`.
pub(super) fn format_heading(graph: &Graph, usage: &str) -> String {
    let mut text = format!("{}, exported from Effuse.\n", sanitize_comment_text(&get_effect_name(graph)));
    if let Some(help) = &graph.help {
        text += &format!("{}\n", sanitize_comment_text(help));
    }
    text += &format!("\n{usage}");

    let mut comment = String::new();
    for line in text.lines() {
        comment += format!("// {line}").trim_end();
        comment.push('\n');
    }
    comment
}

/// Returns the help of `uniform`, after the parameter's name if the identifier differs by more than its style.
pub(super) fn describe_uniform(uniform: &Uniform) -> String {
    let remove_style = |name: &str| name.replace(['_', ' '], "").to_lowercase();
    let port = &uniform.port;
    if remove_style(&uniform.identifier) == remove_style(&port.name) {
        sanitize_comment_text(&port.help)
    } else {
        sanitize_comment_text(&format!("'{}' in the graph. {}", port.name, port.help))
    }
}

/// Returns the line `declaration`, with the description of `uniform` as a trailing comment.
pub(super) fn format_commented_line(declaration: &str, uniform: &Uniform) -> String {
    let description = describe_uniform(uniform);
    if description.is_empty() { format!("{declaration}\n") } else { format!("{declaration} // {description}\n") }
}

/// Returns one line for each image that the user must bind. `describe_binding` says where.
pub(super) fn describe_images(images: &Images, describe_binding: impl Fn(&Image) -> String) -> String {
    let mut lines = String::new();
    for image in images.iter() {
        let name = sanitize_comment_text(&image.texture.name);
        let file_name = match &image.texture.file {
            Some(file) => format!(" ({})", format_file_name(file)),
            None => String::new(),
        };
        lines += &format!("{}: the image '{name}'{file_name}, with mips.\n", describe_binding(image));
    }
    lines
}

/// Describes the geometry that the material of a mesh expects.
pub(super) fn describe_shape(shape: &Shape) -> String {
    match shape {
        Shape::Plane([column_count, row_count]) => {
            format!("a 1 x 1 plane that faces up, with {column_count} x {row_count} quads")
        }
        Shape::Sphere([column_count, row_count]) => {
            format!("a sphere of diameter 1, with {column_count} x {row_count} faces")
        }
        Shape::Box(segment_count) => {
            format!("a unit cube, with {segment_count} x {segment_count} quads on each face")
        }
        Shape::Model(file) => format!("the model {}", format_file_name(file)),
    }
}

/// Omits the directory, which would reveal where the author keeps files.
fn format_file_name(file: &Asset) -> String {
    sanitize_comment_text(&file.path.file_name().unwrap_or_default().to_string_lossy())
}
