//! Generates random node files with nested control flow, pointers, private variables and edge-case literals.
//!
//! Integers wrap, and floats are small multiples of 1/16, so every decision is exact on any device. Inexact values
//! flow only into the private variable `total`.

use fastrand::Rng;

/// Each rounds in a way that an f64, or the wrong literal's digits, would not.
const EDGE_CASE_LITERALS: [&str; 14] = [
    "0.99999999",
    "1.0",
    "1.00000001",
    "0.1",
    "0.2",
    "0.30000001",
    "0.49999999",
    "1.9999999999",
    "0x1.8p-2",
    "2.5e-1f",
    ".75",
    "3.",
    "6.283185307179586",
    "1e-3",
];
/// The step and the limit of float loops whose iteration count differs, or nearly differs, between f32 and f64.
const FLOAT_LOOPS: [(&str, &str); 6] =
    [("0.1", "1.0"), ("0.1", "0.8"), ("0.2", "1.0"), ("0.3", "0.9"), ("0.7", "2.1"), ("1.0", "3.0")];
const MAX_BLOCK_DEPTH: usize = 4;
const MAX_LOOP_DEPTH: usize = 2;

const PRELUDE: &str = "\
struct Pair { count: i32, level: f32 }
const TABLE = array(3, -1, 4, 1);
var<private> state: i32 = 7;
var<private> history: array<i32, 3>;
var<private> total: f32;
fn quantize(x: f32) -> f32 { return floor(clamp(x, -16.0, 16.0) * 4.0) * 0.25; }
";

pub struct Program {
    /// Defines `fn main(p: vec2f, count: i32, one: f32) -> vec4f`. `p` holds multiples of 0.5, and `one` is 1.
    pub source: String,
    pub has_derivatives: bool,
}

/// `statement_count` is the approximate number of statements in each function.
pub fn generate_program(seed: u64, statement_count: usize) -> Program {
    let mut generator = Generator { rng: Rng::with_seed(seed), source: PRELUDE.into(), ..Generator::default() };
    for _ in 0..generator.rng.usize(..=2) {
        generator.write_helper(statement_count / 2);
    }
    let has_derivatives = generator.rng.u32(..5) == 0;
    generator.write_main(statement_count, has_derivatives);
    Program { source: generator.source, has_derivatives }
}

#[derive(Clone, Default)]
struct Scope {
    /// The assignable integers and floats, as WGSL references.
    ints: Vec<String>,
    floats: Vec<String>,
    /// Integers that must not be assigned, such as loop counters.
    readonly_ints: Vec<String>,
    block_depth: usize,
    loop_depth: usize,
    can_break: bool,
    is_main: bool,
}

#[derive(Default)]
struct Generator {
    rng: Rng,
    source: String,
    helper_count: usize,
    name_count: usize,
    remaining_statement_count: usize,
}

impl Generator {
    fn write_helper(&mut self, statement_count: usize) {
        self.source +=
            &format!("fn helper_{}(r: ptr<function, i32>, count: i32, one: f32) -> i32 {{\n", self.helper_count);
        self.source += "var a = *r; var b = count; var f = 0.5;\n";
        let scope = create_scope(&["(*r)"], &[], false);
        self.write_body(&scope, statement_count);
        self.helper_count += 1;
    }

    fn write_main(&mut self, statement_count: usize, has_derivatives: bool) {
        self.source += "fn main(p: vec2f, count: i32, one: f32) -> vec4f {\n";
        self.source += "var a = i32(p.x); var b = i32(p.y); var f = p.x - p.y;\n";
        self.source += "var v = vec3i(a, count, 2); var pair = Pair(b, p.y); var levels = array(p.x, 1.0, -2.5);\n";
        let scope = create_scope(&["v.x", "v.z", "pair.count"], &["pair.level", "levels[1]"], true);
        if has_derivatives {
            self.write_derivative_loop();
        }
        self.write_body(&scope, statement_count);
    }

    fn write_body(&mut self, scope: &Scope, statement_count: usize) {
        self.remaining_statement_count = statement_count;
        let mut scope = scope.clone();
        while self.remaining_statement_count > 0 {
            self.write_statement(&mut scope);
        }
        self.write_return(&scope);
        self.source += "}\n";
    }

    /// WGSL allows derivatives only in uniform control flow, so they get a loop of their own.
    fn write_derivative_loop(&mut self) {
        let update =
            self.pick_item(&["q * 0.5 + p.y", "abs(q - 3.0)", "floor(q * 0.5)", "q + r", "select(q, r, q > r)"]);
        let operand = self.pick_item(&["q", "q * r", "p.x * f32(i) + 1.0", "min(q, r)", "f32(i32(q) % 3)"]);
        self.source += &format!(
            "var q = p.x * p.y; var r = p.x;\n\
             for (var i = 0; i < count; i++) {{\n\
             total += 0.01 * (dpdxFine({operand}) + abs(dpdyFine(q)));\nq = {update};\nr = r + q * 0.25;\n}}\n"
        );
    }

    fn write_return(&mut self, scope: &Scope) {
        let value = self.generate_int(scope, 1);
        if !scope.is_main {
            self.source += &format!("return {value};\n");
            return;
        }
        let integers = "a + 31 * (b + 31 * (v.x + 31 * (v.y + 31 * (v.z + 31 * pair.count))))";
        let globals = format!("{value} + 31 * (state + 31 * (history[0] + 31 * (history[1] + 31 * history[2])))");
        let [first, second] = [integers, &globals].map(|sum| format!("f32(bitcast<u32>({sum}) % 251u) / 256.0"));
        let floats = "(f + pair.level + levels[0] - levels[1] + levels[2]) / 16.0";
        self.source += &format!("return vec4f({first}, {second}, {floats}, total);\n");
    }

    /// Writes statements between braces, and perhaps a jump at their end.
    fn write_block(&mut self, outer: &Scope, may_jump: bool) {
        let mut scope = Scope { block_depth: outer.block_depth + 1, ..outer.clone() };
        self.source += "{\n";
        for _ in 0..self.rng.usize(1..=3) {
            self.write_statement(&mut scope);
        }
        match self.rng.u32(..8) {
            _ if !may_jump => {}
            0 | 1 if scope.can_break => self.source += "break;\n",
            2 | 3 if scope.loop_depth > 0 => self.source += "continue;\n",
            4 => self.write_return(&scope),
            _ => {}
        }
        self.source += "}\n";
    }

    fn write_statement(&mut self, scope: &mut Scope) {
        self.remaining_statement_count = self.remaining_statement_count.saturating_sub(1);
        let can_nest = self.remaining_statement_count > 0 && scope.block_depth < MAX_BLOCK_DEPTH;
        let statement = match self.rng.u32(..16) {
            0..=3 if can_nest => return self.write_if(scope),
            4 if can_nest => return self.write_switch(scope),
            5..=7 if can_nest && scope.loop_depth < MAX_LOOP_DEPTH => return self.write_loop(scope),
            8 => {
                let name = self.create_name("local");
                let initializer =
                    if self.rng.bool() { String::new() } else { format!(" = {}", self.generate_int(scope, 1)) };
                scope.ints.push(name.clone());
                format!("var {name}: i32{initializer}")
            }
            9 => {
                let name = self.create_name("pointer");
                let index = self.generate_index(scope, 3);
                scope.ints.push(format!("(*{name})"));
                format!("let {name} = &history[{index}]")
            }
            10 | 11 => format!("{} = quantize({})", self.pick_float_variable(scope), self.generate_float(scope, 2)),
            12 => {
                let literal = self.pick_item(&EDGE_CASE_LITERALS);
                format!("total += 0.1 * sin({literal} * {} * 0.125)", self.pick_float_variable(scope))
            }
            _ => {
                let operator = self.pick_item(&["=", "+=", "-=", "^=", "*="]);
                format!("{} {operator} {}", self.pick_int_variable(scope), self.generate_int(scope, 2))
            }
        };
        self.source += &format!("{statement};\n");
    }

    fn write_if(&mut self, scope: &Scope) {
        let condition = self.generate_condition(scope, 1);
        self.source += &format!("if {condition} ");
        self.write_block(scope, true);
        if self.rng.u32(..4) == 0 {
            let condition = self.generate_condition(scope, 1);
            self.source += &format!("else if {condition} ");
            self.write_block(scope, true);
        }
        if self.rng.bool() {
            self.source += "else ";
            self.write_block(scope, false);
        }
    }

    fn write_switch(&mut self, scope: &Scope) {
        let selector = self.generate_int(scope, 1);
        self.source += &format!("switch ({selector}) % 4 {{\n");
        let mut labels =
            [self.pick_item(&["case 0", "case 0, -1"]), "case 1, 3", self.pick_item(&["default", "case 2, default"])];
        self.rng.shuffle(&mut labels);
        for (index, label) in labels.into_iter().enumerate() {
            self.source += &format!("{label}: ");
            self.write_block(&Scope { can_break: true, ..scope.clone() }, index > 0);
        }
        self.source += "}\n";
    }

    fn write_loop(&mut self, outer: &Scope) {
        let counter = self.create_name("i");
        let mut scope = Scope { loop_depth: outer.loop_depth + 1, can_break: true, ..outer.clone() };
        let limit = match self.rng.u32(..3) {
            0 => self.rng.u32(..4).to_string(),
            1 => "count".into(),
            _ => format!("({} & 3)", self.pick_int_variable(outer)),
        };
        let mut counter_value = counter.clone();
        let mut closing = String::new();
        let opening = match self.rng.u32(..5) {
            0 if outer.loop_depth == 0 => {
                // `one` keeps the oracle's driver from estimating the iteration count by a division.
                let (step, limit) = self.pick_item(&FLOAT_LOOPS);
                counter_value = format!("i32({counter} * 4.0)");
                scope.loop_depth = MAX_LOOP_DEPTH;
                format!("for (var {counter} = 0.0; {counter} < {limit}; {counter} += {step} * one) {{ state += 1;\n")
            }
            1 => format!("var {counter} = 0;\nwhile {counter} < {limit} {{ {counter}++;\n"),
            2 => {
                let condition = self.generate_condition(outer, 0);
                closing = format!("continuing {{ {counter}++; break if {counter} >= {limit} || {condition}; }}\n");
                format!("var {counter} = 0;\nloop {{\n")
            }
            _ => format!("for (var {counter} = 0; {counter} < {limit}; {counter}++) {{\n"),
        };
        self.source += &opening;
        scope.readonly_ints.push(counter_value);
        self.write_block(&scope, false);
        self.source += &format!("{closing}}}\n");
    }

    /// The left operand of each operator is never constant, so that no constant expression overflows or divides by 0.
    fn generate_int(&mut self, scope: &Scope, depth: usize) -> String {
        if depth == 0 {
            let variables = if self.rng.u32(..3) == 0 { &scope.readonly_ints } else { &scope.ints };
            return variables[self.rng.usize(..variables.len())].clone();
        }
        let left = self.generate_int(scope, depth - 1);
        let right = if self.rng.bool() { self.rng.i32(1..8).to_string() } else { self.generate_int(scope, depth - 1) };
        match self.rng.u32(..14) {
            0 => format!("select({left}, {right}, {})", self.generate_condition(scope, 0)),
            1 => format!("{}({left}, {right})", self.pick_item(&["min", "max"])),
            2 => format!("i32({})", self.generate_float(scope, 1)),
            3 => format!("TABLE[{}]", self.generate_index(scope, 4)),
            4 if scope.is_main => format!("v[{}]", self.generate_index(scope, 3)),
            5 => format!("({left} {} (u32({right}) & 15u))", self.pick_item(&["<<", ">>"])),
            6..=8 if self.helper_count > 0 && scope.loop_depth < MAX_LOOP_DEPTH => {
                format!(
                    "helper_{}(&{}, {left} & 3, one)",
                    self.rng.usize(..self.helper_count),
                    self.pick_item(&["a", "b"])
                )
            }
            _ => format!("({left} {} {right})", self.pick_item(&["+", "+", "-", "*", "/", "%", "&", "|", "^"])),
        }
    }

    fn generate_index(&mut self, scope: &Scope, length: u32) -> String {
        format!("u32({}) % {length}u", self.generate_int(scope, 0))
    }

    fn generate_float(&mut self, scope: &Scope, depth: usize) -> String {
        if depth == 0 {
            return self.pick_float_variable(scope);
        }
        let left = self.generate_float(scope, depth - 1);
        let right = self.generate_float(scope, depth - 1);
        let literal = self.pick_item(&EDGE_CASE_LITERALS);
        match self.rng.u32(..10) {
            0 => format!("({} * {})", self.pick_float_variable(scope), self.pick_float_variable(scope)),
            1 => format!("f32({} % 9)", self.generate_int(scope, 0)),
            2 => {
                format!("{}({left})", self.pick_item(&["abs", "floor", "ceil", "round", "trunc", "fract", "sign", "-"]))
            }
            3 => format!("{}({left}, {right})", self.pick_item(&["min", "max", "step"])),
            4 => format!("floor(min({left}, {literal}))"),
            5 => format!("mix({left}, {right}, 0.25)"),
            6 if scope.is_main => format!("levels[{}]", self.generate_index(scope, 3)),
            _ => format!("({left} {} {right})", self.pick_item(&["+", "-"])),
        }
    }

    fn generate_condition(&mut self, scope: &Scope, depth: usize) -> String {
        let comparison = self.pick_item(&["<", "<=", ">", ">=", "==", "!="]);
        match self.rng.u32(..7) {
            0 | 1 if depth > 0 => {
                let [left, right] = [(); 2].map(|()| self.generate_condition(scope, depth - 1));
                format!("{}({left} {} {right})", self.pick_item(&["", "!"]), self.pick_item(&["&&", "||"]))
            }
            2 => {
                format!("({} {comparison} {})", self.generate_float(scope, depth), self.pick_item(&EDGE_CASE_LITERALS))
            }
            3 => format!("({} {comparison} {})", self.generate_int(scope, 0), self.generate_int(scope, 0)),
            _ => format!("(({} & 3) {comparison} {})", self.generate_int(scope, 1), self.rng.u32(1..3)),
        }
    }

    fn create_name(&mut self, prefix: &str) -> String {
        self.name_count += 1;
        format!("{prefix}_{}", self.name_count)
    }

    fn pick_item<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn pick_int_variable(&mut self, scope: &Scope) -> String {
        scope.ints[self.rng.usize(..scope.ints.len())].clone()
    }

    fn pick_float_variable(&mut self, scope: &Scope) -> String {
        scope.floats[self.rng.usize(..scope.floats.len())].clone()
    }
}

fn create_scope(ints: &[&str], floats: &[&str], is_main: bool) -> Scope {
    Scope {
        ints: ["a", "b", "state", "history[1]"].iter().chain(ints).map(ToString::to_string).collect(),
        floats: ["f"].iter().chain(floats).map(ToString::to_string).collect(),
        readonly_ints: vec!["count".into()],
        is_main,
        ..Scope::default()
    }
}
