//! Hexadecimal color literals.

/// Parses `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa` into channels from 0 to 1. Alpha defaults to 1.
pub fn parse_color(text: &str) -> Option<[f64; 4]> {
    let characters = text.strip_prefix('#')?.chars();
    let digits: Vec<u32> = characters.map(|character| character.to_digit(16)).collect::<Option<_>>()?;
    let digits_per_channel = match digits.len() {
        3 | 4 => 1,
        6 | 8 => 2,
        _ => return None,
    };
    let mut color = [1.0; 4];
    for (channel, channel_digits) in color.iter_mut().zip(digits.chunks(digits_per_channel)) {
        // A single digit is repeated: `f` means `ff`.
        let high_digit = channel_digits[0];
        let low_digit = channel_digits[digits_per_channel - 1];
        *channel = f64::from(high_digit * 16 + low_digit) / 255.0;
    }
    Some(color)
}

/// Formats a color as `#rrggbb`, or as `#rrggbbaa` if it is not opaque.
pub fn format_color([red, green, blue, alpha]: [u8; 4]) -> String {
    if alpha == u8::MAX {
        format!("#{red:02x}{green:02x}{blue:02x}")
    } else {
        format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}")
    }
}
