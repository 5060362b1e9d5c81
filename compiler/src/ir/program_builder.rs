//! Translates the values that do not depend on position into a program for the CPU.

use effuse_plan::{Instruction, Program, Register, Registers};
use rustc_hash::FxHashMap;

use super::arena::Ir;
use super::error::NodeError;
use super::ids::{LoopId, ValueId};
use super::op::Op;
use super::statements::{LoopStatement, Statement, StatementScheduler};

/// Assigns registers to values on request, and then builds the program that computes them.
pub(crate) struct ProgramBuilder<'a> {
    ir: &'a Ir,
    /// The values that the program must compute, in the order of their requests.
    pub requested_values: Vec<ValueId>,
    /// The register of each value. That of a loop is the first of the consecutive registers of its results.
    pub(super) registers: FxHashMap<ValueId, Register>,
    /// The first of the consecutive registers of each loop's variables.
    variable_registers: FxHashMap<LoopId, Register>,
    initial_values: Vec<f64>,
}

impl<'a> ProgramBuilder<'a> {
    pub fn new(ir: &'a Ir) -> Self {
        Self {
            ir,
            requested_values: Vec::new(),
            registers: FxHashMap::default(),
            variable_registers: FxHashMap::default(),
            initial_values: Vec::new(),
        }
    }

    /// Returns the register in which the program will leave `id`.
    pub fn request_register(&mut self, id: ValueId) -> Register {
        self.requested_values.push(id);
        self.get_register(id)
    }

    /// Returns the program for all the requested values.
    ///
    /// A position variable gets a register but no instruction, so that the caller can set its initial value.
    pub fn build_program(&mut self) -> Result<Program, NodeError> {
        let ir = self.ir;
        let mut scheduler = StatementScheduler::new(ir, |id| ir.get_constant(id).is_some());
        let instructions = self.emit_block(&scheduler.schedule_values(&self.requested_values))?;
        Ok(Program { initial_registers: Registers(self.initial_values.clone()), instructions })
    }

    /// Returns the register of `id`, which it allocates on first use.
    fn get_register(&mut self, id: ValueId) -> Register {
        if let Op::LoopVariable(loop_id, index) = self.ir[id].op {
            return offset_register(self.variable_registers[&loop_id], index as usize);
        }
        if let Some(&register) = self.registers.get(&id) {
            return register;
        }
        let count = self.ir.match_loop(id).map_or(1, |operands| operands.results.len());
        let register = self.allocate_registers(count, self.ir.get_constant(id).unwrap_or(0.0));
        self.registers.insert(id, register);
        register
    }

    /// Returns the first of `count` new consecutive registers.
    fn allocate_registers(&mut self, count: usize, initial_value: f64) -> Register {
        let first = Register::from_index(self.initial_values.len());
        self.initial_values.extend(std::iter::repeat_n(initial_value, count));
        first
    }

    fn emit_block(&mut self, statements: &[Statement]) -> Result<Vec<Instruction>, NodeError> {
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            match statement {
                Statement::Value(id) => block.extend(self.emit_value(*id)?),
                Statement::Loop(statement) => self.emit_loop(statement, &mut block)?,
            }
        }
        Ok(block)
    }

    fn emit_value(&mut self, id: ValueId) -> Result<Option<Instruction>, NodeError> {
        let ir = self.ir;
        let destination = self.get_register(id);
        if let Some(extract) = ir.match_extract(id) {
            let source = offset_register(self.get_register(extract.tuple), extract.index);
            return Ok(Some(Instruction::Copy { destination, source }));
        }
        match ir[id].op {
            Op::Variable(_) => Ok(None),
            Op::Param(index) => Ok(Some(Instruction::Parameter { destination, index })),
            Op::Frame(input) => Ok(Some(Instruction::Input { destination, input })),
            Op::Math(op) => {
                let values = &ir[id].operands;
                let operands = std::array::from_fn(|index| self.get_register(values[index.min(values.len() - 1)]));
                Ok(Some(Instruction::Math { destination, op, operand_type: ir.get_operand_type(op, values), operands }))
            }
            op => Err(NodeError::from_internal(ir[id].node, format!("the CPU cannot compute {op:?}"))),
        }
    }

    /// Appends the initialization of a loop's variables, the loop, and the computation of its results to `block`.
    fn emit_loop(&mut self, statement: &LoopStatement, block: &mut Vec<Instruction>) -> Result<(), NodeError> {
        let ir = self.ir;
        let Some(operands) = ir.match_loop(statement.id) else {
            return Err(NodeError::from_internal(ir[statement.id].node, "a loop statement has no loop operands"));
        };
        let variable_count = operands.initial_values.len();
        let variables = self.allocate_registers(variable_count, 0.0);
        self.variable_registers.insert(operands.loop_id, variables);
        self.emit_copies(operands.initial_values, variables, block);

        let header = self.emit_block(&statement.header)?;
        let condition = self.get_register(operands.condition);
        let mut body = self.emit_block(&statement.body)?;
        // One variable's next value may be another's current one, so all are read before any is written.
        let temporaries = self.allocate_registers(variable_count, 0.0);
        self.emit_copies(operands.next_values, temporaries, &mut body);
        for index in 0..variable_count {
            let destination = offset_register(variables, index);
            body.push(Instruction::Copy { destination, source: offset_register(temporaries, index) });
        }
        block.push(Instruction::Loop { header, condition, body });

        block.extend(self.emit_block(&statement.exit)?);
        let results = self.get_register(statement.id);
        self.emit_copies(operands.results, results, block);
        Ok(())
    }

    /// Appends instructions that copy `values` to the consecutive registers from `first`.
    fn emit_copies(&mut self, values: &[ValueId], first: Register, block: &mut Vec<Instruction>) {
        for (index, &value) in values.iter().enumerate() {
            block.push(Instruction::Copy {
                destination: offset_register(first, index),
                source: self.get_register(value),
            });
        }
    }
}

fn offset_register(first: Register, offset: usize) -> Register {
    Register::from_index(first.to_index() + offset)
}
