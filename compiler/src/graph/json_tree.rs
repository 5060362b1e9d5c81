//! A JSON pretty-printer that keeps the order of keys, and prints short objects and arrays on one line.

use serde_json::{Map, Value};

/// A value is printed on one line if that line stays shorter than this many bytes.
const MAX_LINE_WIDTH: usize = 120;
const INDENT: &str = "  ";

/// A JSON value with its formatting.
pub(super) enum JsonTree {
    /// An object that always has one property on each line.
    Section(Properties),
    /// An object that is printed on one line if it is short enough.
    Record(Properties),
    /// An array that is printed on one line if it is short enough.
    Array(Vec<JsonTree>),
    /// The text of a number, string, boolean or null.
    Scalar(String),
}

/// The properties of an object, in the order in which they are printed.
#[derive(Default)]
pub(super) struct Properties(Vec<(String, JsonTree)>);

impl Properties {
    /// Appends a property with the default formatting.
    pub fn add_value(&mut self, key: &str, value: impl Into<Value>) {
        self.add_tree(key, JsonTree::from(value.into()));
    }

    /// Appends a property, unless `value` is `None`.
    pub fn add_optional_value(&mut self, key: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value {
            self.add_value(key, value);
        }
    }

    /// Appends a property with the formatting of `tree`.
    pub fn add_tree(&mut self, key: &str, tree: JsonTree) {
        self.0.push((key.to_owned(), tree));
    }

    /// Appends a [`JsonTree::Section`], unless `section` is empty.
    pub fn add_section(&mut self, key: &str, section: Self) {
        if !section.0.is_empty() {
            self.add_tree(key, JsonTree::Section(section));
        }
    }

    /// Appends the properties of `map` whose keys are not present yet.
    pub fn add_missing_values(&mut self, map: &Map<String, Value>) {
        for (key, value) in map {
            if self.0.iter().all(|(existing_key, _)| existing_key != key) {
                self.add_value(key, value.clone());
            }
        }
    }
}

impl<'k> FromIterator<(&'k str, JsonTree)> for Properties {
    fn from_iter<I: IntoIterator<Item = (&'k str, JsonTree)>>(properties: I) -> Self {
        Self(properties.into_iter().map(|(key, tree)| (key.to_owned(), tree)).collect())
    }
}

impl From<Value> for JsonTree {
    fn from(value: Value) -> Self {
        match value {
            Value::Object(map) => {
                let mut properties: Vec<_> = map.into_iter().map(|(key, value)| (key, Self::from(value))).collect();
                // `Map` is unsorted if another crate in the build enables serde_json's `preserve_order`.
                properties.sort_by(|(left_key, _), (right_key, _)| left_key.cmp(right_key));
                Self::Record(Properties(properties))
            }
            Value::Array(elements) => Self::Array(elements.into_iter().map(Self::from).collect()),
            Value::Number(number) => Self::Scalar(number.to_string().trim_end_matches(".0").to_owned()),
            other => Self::Scalar(other.to_string()),
        }
    }
}

/// A property of an object, or an element of an array.
struct Child<'a> {
    /// `"key": ` for a property, and empty for an element.
    prefix: String,
    tree: &'a JsonTree,
}

impl JsonTree {
    /// Returns the text of a JSON file, which ends with a newline.
    pub fn format_document(&self) -> String {
        let mut text = String::new();
        self.write_indented(&mut text, 0);
        text + "\n"
    }

    fn list_children(&self) -> Vec<Child<'_>> {
        match self {
            Self::Section(Properties(properties)) | Self::Record(Properties(properties)) => properties
                .iter()
                .map(|(key, tree)| Child { prefix: format!("{}: ", Value::from(key.as_str())), tree })
                .collect(),
            Self::Array(elements) => elements.iter().map(|tree| Child { prefix: String::new(), tree }).collect(),
            Self::Scalar(_) => Vec::new(),
        }
    }

    fn format_on_one_line(&self) -> String {
        let children: Vec<String> =
            self.list_children().into_iter().map(|child| child.prefix + &child.tree.format_on_one_line()).collect();
        match self {
            Self::Scalar(text) => text.clone(),
            Self::Array(_) => format!("[{}]", children.join(", ")),
            _ if children.is_empty() => "{}".into(),
            _ => format!("{{ {} }}", children.join(", ")),
        }
    }

    /// Appends the value to `text`, whose last line is indented `depth` times.
    fn write_indented(&self, text: &mut String, depth: usize) {
        let children = self.list_children();
        if children.is_empty() || !matches!(self, Self::Section(_)) {
            let line = self.format_on_one_line();
            let line_start = text.rfind('\n').map_or(0, |newline_offset| newline_offset + 1);
            let column = text.len() - line_start;
            if children.is_empty() || column + line.len() < MAX_LINE_WIDTH {
                text.push_str(&line);
                return;
            }
        }
        let [opening_bracket, closing_bracket] = if matches!(self, Self::Array(_)) { ['[', ']'] } else { ['{', '}'] };
        text.push(opening_bracket);
        for (index, child) in children.into_iter().enumerate() {
            if index > 0 {
                text.push(',');
            }
            start_line(text, depth + 1);
            text.push_str(&child.prefix);
            child.tree.write_indented(text, depth + 1);
        }
        start_line(text, depth);
        text.push(closing_bracket);
    }
}

fn start_line(text: &mut String, depth: usize) {
    text.push('\n');
    text.extend(std::iter::repeat_n(INDENT, depth));
}
