//! A self-contained HTML page that shows each failed check.

use std::path::Path;

use base64::Engine as _;
use effuse_compiler::assets;
use effuse_compiler::error::Result;
use image::RgbaImage;

use super::{Check, Report, escape_markup};
use crate::testing::compare::create_heat_map;
use crate::testing::outcome::{ImageChange, Outcome};

/// The style sheet, and the script that moves the sliders.
const HEAD: &str = include_str!("head.html");
/// The text in [`HEAD`] by which the page of an earlier report is recognized.
pub(super) const SIGNATURE: &str = "<title>Effuse test report</title>";

pub(super) fn format_page(report: &Report) -> Result<String> {
    let mut page = format!("{HEAD}<h1>{}</h1>\n", report.format_totals());
    for check in report.iter_failures() {
        page += &format_section(check)?;
    }
    Ok(page)
}

fn format_section(check: &Check) -> Result<String> {
    let description = check.outcome.to_string();
    let (summary, details) = description.split_once('\n').unwrap_or((&description, ""));
    let body = match &check.outcome {
        Outcome::ImageChanged(change) => format_image_change(change)?,
        _ if details.is_empty() => String::new(),
        _ => format_diff(details),
    };
    let graph_path = escape_markup(&check.graph_path.to_string_lossy());
    let check_name = escape_markup(&check.name);
    let summary = escape_markup(summary);
    Ok(format!("<section><h2>{graph_path} <span>{check_name}</span></h2><p>{summary}</p>{body}</section>\n"))
}

/// Shows both images under a slider, and their difference beside them.
fn format_image_change(change: &ImageChange) -> Result<String> {
    let before_url = encode_data_url(change.expected.clone())?;
    let after_url = encode_data_url(change.actual.clone())?;
    let difference_url = encode_data_url(create_heat_map(&change.expected, &change.actual))?;
    Ok(format!(
        "<div class=pair><figure>\
         <div class=wipe><img alt=after src=\"{after_url}\"><img alt=before src=\"{before_url}\"></div>\
         <figcaption>before <input type=range aria-label=\"before and after\"> after</figcaption>\
         </figure><figure><img alt=difference src=\"{difference_url}\">\
         <figcaption>difference, magnified</figcaption></figure></div>"
    ))
}

/// Shows `text` preformatted, with the added and removed lines of a diff marked.
fn format_diff(text: &str) -> String {
    let mut html = String::from("<pre>");
    for line in text.lines() {
        let tag = match line.chars().next() {
            Some('+') => "ins",
            Some('-') => "del",
            _ => "span",
        };
        html += &format!("<{tag}>{}</{tag}>\n", escape_markup(line));
    }
    html + "</pre>"
}

fn encode_data_url(image: RgbaImage) -> Result<String> {
    let png = assets::encode_image(&image.into(), Path::new("image.png"))?;
    Ok(format!("data:image/png;base64,{}", base64::prelude::BASE64_STANDARD.encode(png)))
}
