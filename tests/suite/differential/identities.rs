//! Algebraic identities change no value. Random inputs seldom have the exact forms that they match, so every pair of
//! forms is tested here.

use serde_json::json;

use super::oracle::{DIMENSION, render_directly};
use crate::support::{Frame, create_node_file_graph};

const VARIABLES: [&str; 2] = ["(p.x * 0.45 - 3.1)", "(1.8 - p.x * 0.26)"];
const CONSTANTS: [&str; 6] = ["0.0", "1.0", "(-1.0)", "0.5", "4.0", "3.0"];
const BINARY_FORMS: [&str; 7] = ["A + B", "A - B", "A * B", "min(A, B)", "max(A, B)", "A / B", "pow(abs(A) + 0.5, B)"];
const UNARY_FORMS: [&str; 9] =
    ["-A", "abs(A)", "cos(A)", "sin(A)", "floor(A)", "ceil(A)", "trunc(A)", "fract(A)", "sign(A)"];

fn list_formulas() -> Vec<String> {
    let mut operands: Vec<String> = CONSTANTS.map(String::from).into();
    for variable in VARIABLES {
        operands.extend([
            variable.into(),
            format!("(-{variable})"),
            format!("abs{variable}"),
            format!("floor{variable}"),
        ]);
    }
    let mut formulas = Vec::new();
    for first in &operands {
        formulas.extend(UNARY_FORMS.map(|form| form.replace('A', first)));
        for second in &operands {
            let may_be_zero = second == "0.0" || second.starts_with("floor");
            let forms = BINARY_FORMS.iter().filter(|form| !(may_be_zero && form.contains('/')));
            formulas.extend(forms.map(|form| form.replace('A', first).replace('B', second)));
        }
    }
    formulas
}

#[test]
fn identities_change_no_value() {
    // Each row of the frame shows four formulas. The last row repeats its own if it has fewer.
    for formulas in list_formulas().chunks(4 * DIMENSION as usize) {
        let rows: Vec<String> =
            formulas.chunks(4).map(|row| format!("vec4f({})", [row; 4].concat()[..4].join(", "))).collect();
        let source = format!(
            "fn main(p: vec2f, count: i32, one: f32) -> vec4f {{ var rows = array({}); return rows[i32(p.y) % {}]; }}",
            rows.join(", "),
            rows.len()
        );
        let keys = json!({ "nodes": { "out": { "type": "./node.wgsl", "p": "@pixel" } } });
        let actual = Frame::render(&create_node_file_graph(&source, keys), [DIMENSION; 2], 0.0);
        for (x, row, expected) in render_directly(&source, 0).enumerate_pixels() {
            let y = DIMENSION - 1 - row;
            let actual = actual.get_pixel(x, y);
            let is_near =
                (0..4).all(|index| (actual[index] - expected[index]).abs() <= 1e-3 * expected[index].abs().max(1.0));
            assert!(is_near, "{} at x = {x}: expected {expected:?}, got {actual:?}", rows[y as usize % rows.len()]);
        }
    }
}
