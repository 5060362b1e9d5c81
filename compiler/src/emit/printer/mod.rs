//! Prints IR values as the body of a shader function, in any [`Dialect`].
//!
//! The body is a flat list of declarations and loops, in the order of a [`StatementScheduler`]. [`statements`] decides
//! which values get a variable, [`loops`] prints the loops, and [`expressions`] prints each value. Everything that
//! depends on the surrounding shader goes through a [`ShaderInterface`].

mod expressions;
mod loops;
mod statements;

use rustc_hash::FxHashMap;

use super::dialect::Dialect;
use super::interface::ShaderInterface;
use super::names::{Name, Namer};
use crate::ir::{Ir, LoopId, NodeError, Op, StatementScheduler, ValueId, ValueMap};

/// The average length of a statement in bytes, for reserving capacity.
const TYPICAL_STATEMENT_LENGTH: usize = 32;

/// Prints the functions of one shader.
pub(crate) struct Printer<'a, S> {
    pub ir: &'a Ir,
    pub namer: Namer<'a>,
    pub interface: S,
    /// The definitions that must precede the functions that have been printed.
    pub helpers: Vec<&'static str>,
    dialect: Dialect,
    function: FunctionState,
}

/// The stage that calls a function.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum ShaderStage {
    /// It has no pixel position and no derivatives.
    Vertex,
    /// A fragment shader, or a compute shader that emulates one.
    #[default]
    Fragment,
}

/// The type that a function returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ReturnType {
    /// Its only result, which is a boolean.
    Bool,
    /// A float or a vector, to which its results are converted.
    Floats,
}

/// What is known about the function that is being printed.
#[derive(Default)]
struct FunctionState {
    stage: ShaderStage,
    /// Whether it limits the iterations of user-defined loops, and reports any loop that does not finish.
    has_loop_limit: bool,
    usages: ValueMap<Usage>,
    /// How to refer to each value whose statement has been printed.
    references: ValueMap<Reference>,
    loop_variables: FxHashMap<LoopId, Vec<Name>>,
    /// The variables that hold the results of each `Op::Loop`.
    loop_results: FxHashMap<ValueId, Vec<Name>>,
    /// The number of blocks around the next statement, including the function's own.
    block_depth: usize,
}

/// Where a function uses a value.
#[derive(Clone, Copy)]
struct Usage {
    count: u32,
    /// The first value that has it as an operand, or `None` if it is a result of the function.
    user: Option<ValueId>,
}

/// How an expression refers to a value.
#[derive(Clone, Copy)]
enum Reference {
    Variable(Name),
    /// The value's own expression is printed where it is used.
    Inline {
        operation_count: u8,
    },
}

impl<'a, S: ShaderInterface> Printer<'a, S> {
    pub fn new(ir: &'a Ir, dialect: Dialect, namer: Namer<'a>, interface: S) -> Self {
        Self { ir, namer, interface, helpers: Vec::new(), dialect, function: FunctionState::default() }
    }

    /// Returns the statements of a function that computes and returns `results`, of which there are one to four.
    pub fn print_body(
        &mut self,
        results: &[ValueId],
        return_type: ReturnType,
        stage: ShaderStage,
    ) -> Result<String, NodeError> {
        let ir = self.ir;
        let is_input = |id| self.interface.is_input(id) || ir[id].op.is_texture() || ir.get_constant(id).is_some();
        let mut computed_values = ir.collect_shader_values(results, is_input);
        computed_values.retain(|&id| !is_input(id));
        let statements = StatementScheduler::new(ir, is_input).schedule_values(results);

        let is_user_loop = |&id: &ValueId| matches!(ir[id].op, Op::Loop { is_user_defined: true, .. });
        let has_user_loop = computed_values.iter().any(is_user_loop);
        let loop_limit_report = if has_user_loop { self.interface.request_loop_limit_report() } else { None };
        self.function = FunctionState {
            stage,
            has_loop_limit: loop_limit_report.is_some(),
            usages: count_usages(ir, results, &computed_values),
            block_depth: 1,
            ..FunctionState::default()
        };

        let mut body = String::with_capacity(TYPICAL_STATEMENT_LENGTH * statements.len());
        match loop_limit_report {
            Some(report) => self.write_statements_with_loop_limit(&statements, report, &mut body)?,
            None => self.write_statements(&statements, &mut body)?,
        }
        self.write_return(results, return_type, &mut body)?;
        Ok(body)
    }
}

fn count_usages(ir: &Ir, results: &[ValueId], computed_values: &[ValueId]) -> ValueMap<Usage> {
    let mut usages = ValueMap::<Usage>::default();
    for &result in results {
        usages.insert(result, Usage { count: 1, user: None });
    }
    for &user in computed_values {
        for &operand in ir.get_shader_operands(user) {
            match usages.get_mut(operand) {
                Some(usage) => usage.count += 1,
                None => usages.insert(operand, Usage { count: 1, user: Some(user) }),
            }
        }
    }
    usages
}
