//! The identifiers of a material's uniforms, which stay as close to the parameters' names as the engine allows.
//!
//! Hosts set uniforms by these identifiers, so a name must get the same one in every release.

use naga::keywords::wgsl::{BUILTIN_IDENTIFIERS, RESERVED};

use super::target::ExportTarget;

/// The number of characters of a name that its identifier uses.
const MAX_NAME_LENGTH: usize = 64;

/// GLSL, WebGL and Godot reserve the identifiers that start with these.
const RESERVED_PREFIXES: [&str; 5] = ["gl_", "webgl_", "hint_", "filter_linear", "filter_nearest"];

/// The lowercase keywords and built-in functions of GLSL that WGSL does not also reserve.
const GLSL_NAMES: &str = "\
    attribute uniform varying layout centroid flat in out inout float int uint void invariant input output sample \
    buffer long short double half fixed unsigned superp interface atomic_uint defined main inversesqrt faceforward \
    inverse equal not texture isnan isinf ftransform barrier noise1 noise2 noise3 noise4 packed";

/// Each is a GLSL type when a size such as `3` or `2x4` follows it.
const SIZED_TYPE_PREFIXES: &str = "vec ivec uvec bvec dvec hvec fvec mat dmat";

/// The parameters and functions of every material that do not end in `_`.
const MATERIAL_NAMES: &str = "\
    time resolution pointer pixel position normal uv shade nan_to_zero count_ones leading_bit reverse_bits \
    count_ones_signed leading_bit_signed reverse_bits_signed divide_signed divide_unsigned remainder_signed \
    remainder_unsigned remainder_float shift_left_signed shift_right_signed to_int to_uint";

/// No material declares these. They stay reserved because hosts set such a parameter by its name with the suffix.
const SUFFIXED_NAMES: &str =
    "rounds unfinished scrub encoded decoded encoded_part decoded_part weighed slope_along slope_x slope_y";

/// Returns `name` in the convention of `target`, with a suffix if that identifier is reserved or `is_used`.
pub(super) fn choose_identifier(name: &str, target: &dyn ExportTarget, is_used: impl Fn(&str) -> bool) -> String {
    let stem = create_stem(name);
    let mut attempt_count = 0;
    loop {
        let candidate = match attempt_count {
            0 => stem.clone(),
            1 => format!("{stem}_value"),
            _ => format!("{stem}_value{attempt_count}"),
        };
        let identifier = target.apply_naming_convention(&candidate);
        if !is_reserved(&identifier, target) && !is_used(&identifier) {
            return identifier;
        }
        attempt_count += 1;
    }
}

/// Returns `name` in snake case, after `param` if it would not start like a legal identifier.
fn create_stem(name: &str) -> String {
    let stem = to_snake_case(name);
    let starts_with_letter = stem.starts_with(|character: char| character.is_ascii_alphabetic());
    if stem.is_empty() {
        "param".into()
    } else if starts_with_letter && !RESERVED_PREFIXES.iter().any(|prefix| stem.starts_with(prefix)) {
        stem
    } else {
        format!("param_{stem}")
    }
}

/// Lowercase avoids the engines' own names, such as `TIME`, `iTime` and `modelMatrix`.
fn to_snake_case(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars().take(MAX_NAME_LENGTH) {
        if character.is_ascii_uppercase() && words.ends_with(|previous: char| previous.is_ascii_lowercase()) {
            words.push(' ');
        }
        words.push(if character.is_ascii_alphanumeric() { character } else { ' ' });
    }
    words.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

fn is_reserved(identifier: &str, target: &dyn ExportTarget) -> bool {
    let is_sized_type = identifier.ends_with(['2', '3', '4'])
        && contains_word(SIZED_TYPE_PREFIXES, identifier.trim_end_matches(['2', '3', '4', 'x']));
    // Values end in `_` and digits, and the exporter's own variables and functions end in `_`.
    let has_generated_suffix = identifier.trim_end_matches(|character: char| character.is_ascii_digit()).ends_with('_');
    let word_lists = [GLSL_NAMES, MATERIAL_NAMES, SUFFIXED_NAMES, target.get_reserved_names()];
    is_sized_type
        || has_generated_suffix
        || RESERVED.contains(&identifier)
        || BUILTIN_IDENTIFIERS.contains(&identifier)
        || word_lists.iter().any(|words| contains_word(words, identifier))
}

fn contains_word(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|candidate| candidate == word)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::dialect::Dialect;

    struct TestTarget;

    impl ExportTarget for TestTarget {
        fn get_dialect(&self) -> Dialect {
            Dialect::Glsl
        }

        fn get_reserved_names(&self) -> &'static str {
            "light"
        }
    }

    #[test]
    fn identifiers_follow_the_documented_rules() {
        let cases = [
            ("waveSize", "wave_size"),
            ("time", "time_value"),
            ("light", "light_value"),
            ("mat2x4", "mat2x4_value"),
            ("layer 2", "layer_2_value"),
            ("gl_Position", "param_gl_position"),
            ("2d", "param_2d"),
            ("色", "param"),
            ("used", "used_value2"),
        ];
        for (name, expected) in cases {
            let is_used = |identifier: &str| ["used", "used_value"].contains(&identifier);
            assert_eq!(choose_identifier(name, &TestTarget, is_used), expected);
        }
    }
}
