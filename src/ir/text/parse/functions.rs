//! Parses the functions in IR text, with their blocks and instructions.
//!
//! An instruction has these parts, of which only the mnemonic is always there:
//!
//! ```text
//! %1: uint =    loop.unroll    ^0       0u          (%2: uint) { … }
//! results       mnemonic       label    operands    blocks, each with its parameters
//! ```

use super::Parser;
use super::tokens::{LINE_END, Tokens};
use crate::ir::text::mnemonic::SWIZZLE_LETTERS;
use crate::ir::{BlockId, Builder, Function, FunctionId, Hint, Image, Op};
use crate::types::Ty;

impl<'a> Parser<'a> {
    /// Parses `name(%0: int) -> int { … }`, and adds the function to the module.
    pub(super) fn parse_function(&mut self) -> FunctionId {
        let name = self.tokens.take();
        let mut function = Function::new(name.into(), self.tokens.span(), Ty::VOID);
        let body = function.body;

        self.parse_params(&mut function, body);
        if self.tokens.eat("->") {
            function.result = self.parse_type();
        }
        self.parse_block_body(&mut function, body);
        self.module.functions.push(function)
    }

    /// Parses `%name: type`.
    fn parse_definition(&mut self) -> (&'a str, Ty) {
        let name = self.tokens.take();
        self.tokens.expect(":");
        (name, self.parse_type())
    }

    /// Parses a block's parameters, if it has any.
    fn parse_params(&mut self, function: &mut Function, block: BlockId) {
        if !self.tokens.eat("(") {
            return;
        }
        for (name, ty) in self.parse_list(&[")"], Self::parse_definition) {
            self.values.insert(name, function.add_param(block, ty));
        }
        self.tokens.expect(")");
    }

    /// Parses instructions between braces.
    fn parse_block_body(&mut self, function: &mut Function, block: BlockId) {
        self.tokens.expect("{");
        while !self.tokens.eat("}") {
            if !self.tokens.eat(LINE_END) {
                self.parse_inst(function, block);
            }
        }
    }

    /// Parses an instruction with the blocks that it owns, and appends it to `block`.
    fn parse_inst(&mut self, function: &mut Function, block: BlockId) {
        let mut results = Vec::new();
        if self.tokens.peek().starts_with('%') {
            results = self.parse_list(&[], Self::parse_definition);
            self.tokens.expect("=");
        }

        let mut mnemonic_parts = self.tokens.take().split('.');
        let stem = mnemonic_parts.next().expect("a split has a first part");
        let suffixes: Vec<&str> = mnemonic_parts.collect();
        let op = self.parse_op(stem, &suffixes);

        let mut label = None;
        if self.tokens.peek().starts_with('^') {
            label = Some(self.tokens.take());
        }
        let args = self.parse_list(&[LINE_END, "{", "}", "("], Self::parse_value);

        // The instruction must exist before its blocks are parsed, because their exits name it.
        let block_count = match op {
            Op::If(_) => 2,
            Op::Loop(_) | Op::Scope => 1,
            Op::Switch(_) => count_cases(&self.tokens),
            _ => 0,
        };
        let result_types: Vec<Ty> = results.iter().map(|&(_, ty)| ty).collect();
        let mut b = Builder {
            cx: &mut self.module.cx,
            function,
            block,
            loc: self.tokens.span().into(),
            flags: flags_from_suffixes(&suffixes),
        };
        let (id, owned_blocks) = b.open(op, &args, &result_types, block_count);

        for (&(name, _), result) in results.iter().zip(function.insts[id].results.iter()) {
            self.values.insert(name, result.into());
        }
        if let Some(label) = label {
            self.labels.insert(label, id);
        }
        for owned_block in owned_blocks.iter() {
            self.parse_owned_block(function, owned_block);
        }
    }

    /// Parses one block of an instruction, as in `else { … }` or `case 1 default (%0: int) { … }`.
    fn parse_owned_block(&mut self, function: &mut Function, block: BlockId) {
        // These words are only for the reader.
        while matches!(self.tokens.peek(), LINE_END | "else" | "case") {
            self.tokens.take();
        }
        // A case of a switch lists the values that select it.
        while !matches!(self.tokens.peek(), "(" | "{") {
            let case_label = if self.tokens.eat("default") {
                None
            } else {
                Some(self.tokens.number())
            };
            function.blocks[block].labels.push(case_label);
        }
        self.parse_params(function, block);
        self.parse_block_body(function, block);
    }

    /// Returns the op whose mnemonic is `stem.suffix.suffix`. If the op carries a name, a swizzle
    /// or a target, that is parsed from the next token.
    fn parse_op(&mut self, stem: &str, suffixes: &[&str]) -> Op {
        if let Some(name) = stem.strip_prefix("image_")
            && let Some(&op) = Image::ALL.iter().find(|op| op.name() == name)
        {
            return Op::Image(op, flags_from_suffixes(suffixes));
        }

        match stem {
            "if" => Op::If(hint_from_suffixes(suffixes)),
            "loop" => Op::Loop(hint_from_suffixes(suffixes)),
            "switch" => Op::Switch(hint_from_suffixes(suffixes)),
            "barrier" => Op::Barrier(flags_from_suffixes(suffixes)),
            "var" => {
                let name = self.tokens.take();
                Op::Var(self.module.cx.names.push(name.into()))
            }
            "swizzle" => Op::Swizzle(self.parse_swizzle()),
            "call" => {
                let name = self.tokens.take();
                // A function must be defined before its callers.
                let mut functions = self.module.functions.iter();
                match functions.find(|(_, function)| function.name == name) {
                    Some((callee, _)) => Op::Call(callee),
                    None => self.tokens.unexpected(name),
                }
            }
            "exit" => {
                let label = self.tokens.take();
                match self.labels.get(label) {
                    Some(&target) => Op::Exit(target),
                    None => self.tokens.unexpected(label),
                }
            }
            _ => match self.ops_by_mnemonic.get(stem) {
                Some(&op) => op,
                None => self.tokens.unexpected(stem),
            },
        }
    }

    /// Parses letters such as `zyx` to the indices of components, padded with zeros.
    fn parse_swizzle(&mut self) -> [u8; 4] {
        let word = self.tokens.take();
        let mut lanes = [0; 4];
        for (lane, letter) in lanes.iter_mut().zip(word.chars()) {
            match SWIZZLE_LETTERS.iter().position(|&known| known == letter) {
                Some(index) => *lane = index as u8,
                None => self.tokens.unexpected(word),
            }
        }
        lanes
    }
}

fn hint_from_suffixes(suffixes: &[&str]) -> Hint {
    match suffixes {
        ["keep", ..] => Hint::Keep,
        ["flatten", ..] => Hint::Flatten,
        ["unroll"] => Hint::Unroll(None),
        // The second suffix is a count of iterations, or else a flag.
        ["unroll", count, ..] => Hint::Unroll(count.parse().ok()),
        _ => Hint::None,
    }
}

/// The flags of type `F` that `suffixes` name. Any other suffix is ignored.
fn flags_from_suffixes<F: bitflags::Flags>(suffixes: &[&str]) -> F {
    let mut flags = F::empty();
    for suffix in suffixes {
        if let Some(flag) = F::from_name(&suffix.to_uppercase()) {
            flags.insert(flag);
        }
    }
    flags
}

/// Looks ahead to count the cases of the switch whose operands have just been parsed.
fn count_cases(tokens: &Tokens) -> usize {
    let mut lookahead = tokens.lookahead().filter(|&token| token != LINE_END);
    let mut case_count = 0;
    while lookahead.next() == Some("case") {
        case_count += 1;

        // Skip to the brace that closes this case.
        let mut depth = 0;
        for token in lookahead.by_ref() {
            match token {
                "{" => depth += 1,
                "}" if depth == 1 => break,
                "}" => depth -= 1,
                _ => {}
            }
        }
    }
    case_count
}
