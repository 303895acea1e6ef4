//! Reads the printer's text back, for tests. Each instruction's span is its line number, counted from 1.

use std::collections::HashMap;

use super::mnemonic;
use crate::base::{Id, Span};
use crate::ir::*;
use crate::target::{Majorness, Stage};
use crate::types::{Field, Resource, Scalar, Shape, Ty};

/// The module in `text`, with nothing folded. Panics on a mistake, and when the verifier refuses the module.
pub fn parse(text: &str) -> Module {
    let module = parse_unverified(text);
    verify(&module).unwrap_or_else(|fault| panic!("{fault}"));
    module
}

pub fn parse_unverified(text: &str) -> Module {
    let mut tokens: Vec<_> = text
        .lines()
        .zip(1..)
        .flat_map(|(line, number)| split(line, number))
        .collect();
    tokens.reverse();
    let mut parser = Parser {
        tokens,
        ..Parser::default()
    };
    while !parser.tokens.is_empty() {
        parser.item();
    }
    parser.module
}

/// Words and punctuation, then a line end.
fn split(line: &str, number: u32) -> Vec<(&str, u32)> {
    let (mut rest, mut tokens) = (line.split("//").next().unwrap_or("").trim(), Vec::new());
    while !rest.is_empty() {
        let word =
            rest.find(|letter: char| letter.is_whitespace() || "{}()[]<>,:=&".contains(letter));
        let (token, after) = rest.split_at(if rest.starts_with("->") {
            2
        } else {
            word.unwrap_or(rest.len()).max(1)
        });
        tokens.push((token, number));
        rest = after.trim_start();
    }
    tokens.push(("\n", number));
    tokens
}

/// Every op that its mnemonic alone describes.
fn plain_ops() -> Vec<Op> {
    use {crate::ir::Wave::*, Op::*};
    let mut ops = vec![
        Select, Convert, Bitcast, Construct, Extract, Insert, Access, Load, Store, RawLoad,
        RawStore,
    ];
    ops.extend([
        BufferLength,
        IncrementCounter,
        DecrementCounter,
        IsFullyMapped,
        HeapResource,
        NonUniform,
        Discard,
    ]);
    ops.extend([
        IsHelperLane,
        Scope,
        Repeat,
        Fallthrough,
        Return,
        Unreachable,
    ]);
    ops.extend(
        [
            GetLaneIndex,
            GetLaneCount,
            IsFirstLane,
            AnyTrue,
            AllTrue,
            AllEqual,
            Ballot,
            ReadLaneAt,
        ]
        .map(Wave),
    );
    ops.extend(
        [
            ReadLaneFirst,
            ActiveCountBits,
            PrefixCountBits,
            MultiPrefixCountBits,
            Match,
            QuadAny,
        ]
        .map(Wave),
    );
    ops.extend(
        [
            QuadAll,
            QuadReadLaneAt,
            QuadReadAcrossX,
            QuadReadAcrossY,
            QuadReadAcrossDiagonal,
        ]
        .map(Wave),
    );
    ops.extend(
        Reduction::ALL
            .iter()
            .flat_map(|&op| [Active(op), Prefix(op), MultiPrefix(op)].map(Wave)),
    );
    ops.extend(crate::ir::Atomic::ALL.iter().flat_map(|&op| {
        [
            Atomic(op),
            RawAtomic(op),
            AddressAtomic(op),
            ImageAtomic(op),
        ]
    }));
    ops.extend(crate::ir::Binary::ALL.iter().copied().map(Binary));
    ops.extend(crate::ir::Compare::ALL.iter().copied().map(Compare));
    ops.extend(crate::ir::Math::ALL.iter().copied().map(Math));
    ops.extend(crate::ir::Derivative::ALL.iter().copied().map(Derivative));
    ops.extend(crate::ir::Interpolant::ALL.iter().copied().map(Interpolate));
    ops.extend(crate::ir::Direct3d::ALL.iter().copied().map(Direct3d));
    ops.extend(crate::ir::Vulkan::ALL.iter().copied().map(Vulkan));
    ops.extend(crate::ir::Emit::ALL.iter().copied().map(Emit));
    ops.extend(crate::ir::Ray::ALL.iter().copied().map(Ray));
    for &source in crate::ir::RaySource::ALL {
        ops.extend(
            crate::ir::RayValue::ALL
                .iter()
                .map(|&value| RayValue(source, value)),
        );
    }

    ops
}

fn flags<F: bitflags::Flags>(suffixes: &[&str]) -> F {
    suffixes
        .iter()
        .filter_map(|suffix| F::from_name(&suffix.to_uppercase()))
        .fold(F::empty(), F::union)
}

fn numeric(name: &str) -> Option<Ty> {
    Scalar::all()
        .filter(|&scalar| scalar.stored() == scalar)
        .find_map(|scalar| {
            let shape = match *name.strip_prefix(scalar.name())?.as_bytes() {
                [] => Shape::Scalar,
                [length] => Shape::Vector(length - b'0'),
                [rows, b'x', columns] => Shape::Matrix(rows - b'0', columns - b'0'),
                _ => return None,
            };
            Some(Ty::numeric(scalar, shape))
        })
}

#[derive(Default)]
struct Parser<'a> {
    /// What is left, last first.
    tokens: Vec<(&'a str, u32)>,
    line: u32,
    module: Module,
    structs: HashMap<&'a str, Ty>,
    values: HashMap<&'a str, Value>,
    labels: HashMap<&'a str, InstId>,
    ops: HashMap<String, Op>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens.last().map_or("", |token| token.0)
    }

    fn next(&mut self) -> &'a str {
        let (token, line) = self.tokens.pop().expect("the text ends early");
        self.line = line;
        token
    }

    fn span(&self) -> Span {
        Span::new(self.line, self.line)
    }

    fn found<T>(&self, item: Option<T>, word: &str) -> T {
        item.unwrap_or_else(|| panic!("line {}: unexpected {word:?}", self.line))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.peek() == word && !self.next().is_empty()
    }

    fn expect(&mut self, word: &str) {
        let token = self.next();
        assert!(
            token == word,
            "line {}: expected {word:?}, found {token:?}",
            self.line
        );
    }

    fn number<T: std::str::FromStr>(&mut self) -> T {
        let word = self.next();
        self.found(word.parse().ok(), word)
    }

    /// Items with commas between them, unless one of `ends` comes first.
    fn list<T>(&mut self, ends: &[&str], mut item: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while if items.is_empty() {
            !ends.contains(&self.peek())
        } else {
            self.eat(",")
        } {
            items.push(item(self));
        }
        items
    }

    fn item(&mut self) {
        match self.next() {
            "\n" => {}
            "struct" => self.structure(),
            "fn" => drop(self.function()),
            "entry" => {
                let word = self.next();
                let stage = [Stage::Vertex, Stage::Pixel, Stage::Compute]
                    .into_iter()
                    .find(|stage| stage.name() == word);
                self.expect("fn");
                let (stage, id) = (self.found(stage, word), self.function());
                let (function, globals) = (&self.module.functions[id], &self.module.cx.globals);
                let mut entry = EntryPoint::new(function.name.clone(), stage, id, function.span);
                entry.inputs = globals
                    .ids()
                    .filter(|&id| matches!(globals[id].kind, GlobalKind::Input(_)))
                    .collect();
                entry.outputs = globals
                    .ids()
                    .filter(|&id| matches!(globals[id].kind, GlobalKind::Output(_)))
                    .collect();
                entry.threads = (stage == Stage::Compute).then_some([1; 3]);
                self.module.entries.push(entry);
            }
            name => self.global(name),
        }
    }

    fn majorness(&mut self) -> Majorness {
        if self.eat("row_major") {
            Majorness::Row
        } else {
            Majorness::Column
        }
    }

    fn structure(&mut self) {
        let (name, span) = (self.next(), self.span());
        self.expect("{");
        let fields = self.list(&["}"], |parser| {
            let name = parser.next();
            parser.expect(":");
            let majorness = parser.majorness();
            Field {
                majorness,
                ..Field::new(name, parser.ty(), span)
            }
        });
        self.expect("}");
        let (id, ty) = self.module.cx.types.declare_struct(name.into(), span);
        self.module.cx.types.define_struct(id, fields);
        self.structs.insert(name, ty);
    }

    fn ty(&mut self) -> Ty {
        if self.eat("&") {
            return self.ty().reference();
        }
        let name = self.next();
        let base = match Resource::named(name) {
            Some(mut resource) => {
                if self.eat("<") {
                    (resource.majorness, resource.element) = (self.majorness(), self.ty());
                    resource.samples = if self.eat(",") { self.number() } else { 0 };
                    self.expect(">");
                }
                self.module.cx.types.resource(resource)
            }
            None => self.found(
                self.structs.get(name).copied().or_else(|| numeric(name)),
                name,
            ),
        };
        self.dimensions(base)
    }

    fn dimensions(&mut self, base: Ty) -> Ty {
        if !self.eat("[") {
            return base;
        }
        let length = (self.peek() != "]").then(|| self.number());
        self.expect("]");
        let element = self.dimensions(base);
        self.module.cx.types.array(element, length)
    }

    fn global(&mut self, name: &'a str) {
        self.expect(":");
        let ty = self.ty();
        self.expect("=");
        let kind = match self.next() {
            "static" => GlobalKind::Static,
            "groupshared" => GlobalKind::GroupShared,
            word if let Some(&passed) = crate::ir::PipelineStorage::ALL
                .iter()
                .find(|passed| passed.name() == word) =>
            {
                GlobalKind::Pipeline(passed)
            }
            "table" => GlobalKind::Table(self.value()),
            "input" => GlobalKind::Input(self.varying()),
            "output" => GlobalKind::Output(self.varying()),
            "specialization" => GlobalKind::Specialization {
                id: self.number(),
                default: self.value(),
            },
            word => {
                self.found((word == "resource").then_some(()), word);
                let [register, space] =
                    ["register", "space"].map(|word| self.eat(word).then(|| self.number()));
                GlobalKind::Resource(Binding {
                    register,
                    space,
                    ..Binding::default()
                })
            }
        };
        let id = self.module.cx.globals.push(Global {
            name: name[1..].into(),
            ty,
            kind,
            span: self.span(),
        });
        self.values.insert(name, id.into());
    }

    fn varying(&mut self) -> Varying {
        let semantic = self.next();
        let system = SystemValue::ALL
            .iter()
            .copied()
            .find(|system| system.name() == semantic);
        Varying {
            semantic: semantic.into(),
            index: self.number(),
            system,
            ..Varying::default()
        }
    }

    fn value(&mut self) -> Value {
        let word = self.peek();
        if word.starts_with(['%', '@']) {
            self.next();
            return self.found(self.values.get(word).copied(), word);
        }
        let literal = (word
            .parse::<bool>()
            .ok()
            .map(|truth| (Scalar::Bool, truth.into())))
        .or_else(|| Some((Scalar::I32, Scalar::I32.encode_int(word.parse().ok()?))))
        .or_else(|| Some((Scalar::U32, word.strip_suffix('u')?.parse().ok()?)))
        .or_else(|| Some((Scalar::F32, word.parse::<f32>().ok()?.to_bits().into())));
        if let Some((scalar, bits)) = literal {
            self.next();
            return self.module.cx.constants.scalar(scalar, bits);
        }
        let ty = self.ty();
        self.expect("(");
        let constant = if self.eat("zero") {
            self.module.cx.constants.zero(ty)
        } else if self.eat("undef") {
            self.module.cx.constants.undefined(ty)
        } else if ty.is_scalar() {
            let scalar = ty.element();
            let bits = if scalar.is_float() {
                scalar.encode_float(self.number())
            } else {
                scalar.encode_int(self.number())
            };
            self.module.cx.constants.scalar(scalar, bits)
        } else {
            let parts = self.list(&[")"], Self::value);
            self.module.cx.constants.composite(ty, &parts)
        };
        self.expect(")");
        constant
    }

    fn definition(&mut self) -> (&'a str, Ty) {
        let name = self.next();
        self.expect(":");
        (name, self.ty())
    }

    fn params(&mut self, function: &mut Function, block: BlockId) {
        if self.eat("(") {
            for (name, ty) in self.list(&[")"], Self::definition) {
                self.values.insert(name, function.add_param(block, ty));
            }
            self.expect(")");
        }
    }

    fn function(&mut self) -> FunctionId {
        let mut function = Function::new(self.next().into(), self.span(), Ty::VOID);
        let body = function.body;
        self.params(&mut function, body);
        if self.eat("->") {
            function.result = self.ty();
        }
        self.block(&mut function, body);
        self.module.functions.push(function)
    }

    fn block(&mut self, function: &mut Function, block: BlockId) {
        self.params(function, block);
        self.expect("{");
        while !self.eat("}") {
            if !self.eat("\n") {
                self.inst(function, block);
            }
        }
    }

    fn op(&mut self, stem: &str, suffixes: &[&str]) -> Op {
        let hint = match suffixes {
            ["keep", ..] => Hint::Keep,
            ["flatten"] => Hint::Flatten,
            ["unroll", trips @ ..] => {
                Hint::Unroll(trips.first().and_then(|trips| trips.parse().ok()))
            }
            _ => Hint::None,
        };
        if let Some(&op) = Image::ALL
            .iter()
            .find(|op| stem.strip_prefix("image_") == Some(op.name()))
        {
            return Op::Image(op, flags(suffixes));
        }
        match stem {
            "if" => Op::If(hint),
            "loop" => Op::Loop(hint),
            "switch" => Op::Switch(hint),
            "barrier" => Op::Barrier(flags(suffixes)),
            "var" => {
                let name = self.next();
                Op::Var(self.module.cx.names.push(name.into()))
            }
            "swizzle" => {
                let mut lanes = self.next().chars().filter_map(|letter| "xyzw".find(letter));
                Op::Swizzle([(); 4].map(|()| lanes.next().unwrap_or(0) as u8))
            }
            "call" => {
                let name = self.next();
                let callee = self
                    .module
                    .functions
                    .iter()
                    .position(|(_, function)| function.name == name);
                Op::Call(Id::new(self.found(callee, name)))
            }
            "exit" => {
                let label = self.next();
                Op::Exit(self.found(self.labels.get(label).copied(), label))
            }
            _ => {
                if self.ops.is_empty() {
                    self.ops = plain_ops()
                        .into_iter()
                        .map(|op| (mnemonic(op), op))
                        .collect();
                }
                self.found(self.ops.get(stem).copied(), stem)
            }
        }
    }

    fn inst(&mut self, function: &mut Function, block: BlockId) {
        let results = if self.peek().starts_with('%') {
            self.list(&[], Self::definition)
        } else {
            Vec::new()
        };
        self.eat("=");
        let words: Vec<&str> = self.next().split('.').collect();
        let op = self.op(words[0], &words[1..]);
        let label = self.peek().starts_with('^').then(|| self.next());
        let args = self.list(&["\n", "{", "}", "("], Self::value);
        let (names, types): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        let (loc, flags) = (self.span().into(), flags(&words[1..]));
        let mut builder = Builder {
            cx: &mut self.module.cx,
            function,
            block,
            loc,
            flags,
        };
        let count = match op {
            Op::If(_) => 2,
            Op::Switch(_) => count_cases(&self.tokens),
            _ => label.iter().count(),
        };
        let (id, blocks) = builder.open(op, &args, &types, count);
        self.values.extend(
            names
                .into_iter()
                .zip(function.insts[id].results.iter().map(Value::from)),
        );
        self.labels.extend(label.map(|label| (label, id)));
        for inner in blocks.iter() {
            while ["\n", "else", "case"].iter().any(|word| self.eat(word)) {}
            while !["(", "{"].contains(&self.peek()) {
                let label = (!self.eat("default")).then(|| self.number());
                function.blocks[inner].labels.push(label);
            }
            self.block(function, inner);
        }
    }
}

/// The cases of the switch whose operands have just been read.
fn count_cases(tokens: &[(&str, u32)]) -> usize {
    let (mut count, mut depth, mut in_case) = (0, 0, false);
    for &(token, _) in tokens.iter().rev() {
        match token {
            "case" if !in_case => (count, in_case) = (count + 1, true),
            "\n" => {}
            _ if !in_case => break,
            "{" => depth += 1,
            "}" => (depth, in_case) = (depth - 1, depth > 1),
            _ => {}
        }
    }
    count
}
