//! The comment line that documents one port: `- name = default (notes): help`.

use serde_json::Value;

use crate::diagnostic::{Diagnostic, DiagnosticCode};
use crate::graph::{Input, Type};
use crate::port::{Literal, Port};

const BULLETS: [char; 6] = ['-', '*', '+', '•', '–', '—'];
/// The separators that may precede the help, in order of precedence.
const HELP_SEPARATORS: [&str; 6] = [": ", ":", " - ", " -- ", " – ", " — "];

/// The parts of a line. Any line parses; [`PortDoc::is_unambiguous`] tells a port's documentation from prose.
pub(super) struct PortDoc<'a> {
    has_bullet: bool,
    pub name: &'a str,
    pub default: Option<&'a str>,
    notes: &'a str,
    help: &'a str,
}

impl<'a> PortDoc<'a> {
    pub fn parse(line: &'a str) -> Self {
        let unbulleted = strip_bullet(line);
        let (head, help) = split_help(unbulleted.unwrap_or(line));
        let (assignment, trailing_notes) = split_notes(head);
        let (declaration, default) = match assignment.split_once('=') {
            Some((declaration, default)) => (declaration, Some(default)),
            None => (assignment, None),
        };
        // The notes may also precede the default: `name (notes) = default`.
        let (declaration, notes) =
            if trailing_notes.is_empty() { split_notes(declaration) } else { (declaration, trailing_notes) };
        // A type after the name is ignored, because the signature gives it.
        let name = declaration.split_once(':').map_or(declaration, |(name, _)| name);
        Self {
            has_bullet: unbulleted.is_some(),
            name: trim_markup(name),
            default: default.map(trim_markup),
            notes,
            help: help.trim(),
        }
    }

    /// Whether a line that is not in the canonical form documents a port, and is not prose. `is_main_doc` tells
    /// whether it is part of the doc comment of `main`.
    pub fn is_unambiguous(&self, is_main_doc: bool, ports: &[Port]) -> bool {
        let is_list_item = self.has_bullet && is_main_doc;
        let starts_like_value = |text: &str| !text.starts_with(char::is_alphabetic) || text.starts_with("vec");
        let is_literal = |text: &str| starts_like_value(text) && !text.contains(' ');
        let Some(port) = ports.iter().find(|port| port.name == self.name) else {
            // The name may be misspelled, which is then reported.
            return is_list_item && !self.name.contains(' ') && self.default.is_some_and(is_literal);
        };
        let is_valid = self.apply_to_port(&mut port.clone()).is_ok();
        match self.default {
            Some(default) if self.has_bullet => is_valid || starts_like_value(default),
            Some(default) => is_valid || (is_main_doc && is_literal(default)),
            None if self.notes.is_empty() => is_list_item,
            None => self.has_bullet && is_valid,
        }
    }

    /// Returns the index in `ports` of the port that the line names.
    pub fn find_port_index(&self, ports: &[Port]) -> Result<usize, Diagnostic> {
        ports.iter().position(|port| port.name == self.name).ok_or_else(|| {
            Diagnostic::new(DiagnosticCode::InvalidSignature, format!("`{}` is not an argument of `main`", self.name))
                .with_suggestion(self.name, ports.iter().map(|port| port.name.as_str()))
        })
    }

    /// Sets the help, notes and default of `port`.
    pub fn apply_to_port(&self, port: &mut Port) -> Result<(), Diagnostic> {
        if self.default.is_none() && self.help.parse::<f64>().is_ok_and(f64::is_normal) {
            let message = format!("{} is in the position of the help, and sets no default", self.help);
            let help = format!("write `- {} = {}`", self.name, self.help);
            return Err(Diagnostic::new(DiagnosticCode::InvalidSignature, message).with_help(help));
        }
        self.help.clone_into(&mut port.help);
        for note in self.notes.split([',', ';']) {
            // Text that was pasted from a web page may have non-breaking spaces.
            let words: Vec<&str> = note.split_whitespace().collect();
            if !words.is_empty() {
                apply_note(&words.join(" "), port)?;
            }
        }
        if let Some(text) = self.default {
            port.default = Some(parse_default(text, port)?);
        }
        Ok(())
    }
}

/// Returns the text after a bullet, `@param`, or a number such as `1. `.
fn strip_bullet(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|character: char| character.is_ascii_digit()).strip_prefix(". ");
    line.strip_prefix(BULLETS).or(line.strip_prefix("@param")).or(after_number)
}

/// Removes the whitespace, backticks and asterisks around `text`.
fn trim_markup(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || matches!(character, '`' | '*'))
}

/// Splits `head: help`. The help is empty if there is no separator.
fn split_help(text: &str) -> (&str, &str) {
    for separator in HELP_SEPARATORS {
        for (offset, _) in text.match_indices(separator) {
            if is_help_separator(text, offset) {
                return (&text[..offset], &text[offset + separator.len()..]);
            }
        }
    }
    (text, "")
}

/// Whether the separator at `offset` starts the help. The colons in `shipped:/file` and `x: f32 = 1` do not.
fn is_help_separator(text: &str, offset: usize) -> bool {
    let before = &text[..offset];
    let after = &text[offset + 1..];
    let precedes_type =
        !before.contains('=') && after.split_once('=').is_some_and(|(word, _)| is_type_name(word.trim()));
    let is_in_path = before.ends_with("shipped") || after.starts_with(['/', '\\']);
    let is_quoted = before.matches('"').count() % 2 == 1;
    !precedes_type && !is_in_path && !is_quoted
}

fn is_type_name(word: &str) -> bool {
    let is_vector_type = word.starts_with("vec") && word.len() <= "vec4<f32>".len();
    is_vector_type || ["f32", "i32", "u32", "bool", "Color", "Any", "Vector"].contains(&word)
}

/// Splits `text (notes)`. The notes are empty if there are no parentheses.
fn split_notes(text: &str) -> (&str, &str) {
    text.trim_end().strip_suffix(')').and_then(|text| text.rsplit_once('(')).unwrap_or((text, ""))
}

fn apply_note(note: &str, port: &mut Port) -> Result<(), Diagnostic> {
    if let Some(range) = parse_range(note) {
        port.range = Some(range);
        return Ok(());
    }
    match note {
        "fixed" => port.is_fixed = true,
        "per frame" => port.is_per_frame = true,
        "optional" if port.ty == Type::Float => port.default = None,
        _ if note.contains('|') && port.ty == Type::Int => {
            port.set_choices(note.split('|').map(|choice| choice.trim().to_owned()).collect());
            port.ty = Type::Choice;
            port.is_fixed = true;
            port.default = Some(Input::Literal(port.choices[0].as_str().into()));
        }
        _ => {
            let message = format!("`{note}` is not a valid note for `{}`", port.name);
            return Err(Diagnostic::new(DiagnosticCode::InvalidSignature, message).with_help(
                "write `0 to 1`, `fixed`, `per frame`, `optional` for an f32, or `this | that` for an i32, \
                 with commas between them",
            ));
        }
    }
    Ok(())
}

/// Parses `min to max`.
fn parse_range(note: &str) -> Option<[f64; 2]> {
    let (min, max) = note.split_once(" to ")?;
    Some([min.parse().ok()?, max.parse().ok()?])
}

/// Parses the default `text`, and checks that `port` accepts it.
fn parse_default(text: &str, port: &Port) -> Result<Input, Diagnostic> {
    let default = Input::from(parse_default_value(text, port.ty));
    match (&default, port.ty) {
        (Input::Wire(_), _) | (Input::Literal(Value::String(_)), Type::Image | Type::Model | Type::Code) => {}
        (Input::Literal(value), Type::Choice) => {
            port.find_choice_index(value)?;
        }
        _ => {
            Literal::parse(&default.to_json(), port)?;
        }
    }
    Ok(default)
}

/// Parses `text` as JSON, or else as a WGSL number, or else as an unquoted string.
fn parse_default_value(text: &str, ty: Type) -> Value {
    if let Ok(value) = serde_json::from_str(text) {
        return value;
    }
    // WGSL has numbers that JSON lacks, such as `.5`, `1.` and `0.5f`.
    match text.trim_end_matches(['f', 'i', 'u']).parse::<f64>() {
        Ok(number) if number.is_finite() && ty.is_numeric() => number.into(),
        _ => text.into(),
    }
}
