//! Writes programs as one execution test: a shader, and the `//@` lines that the interpreter's results give.

use std::collections::BTreeSet;

use super::interpret::{self, HASH_FACTOR, Machine};
use super::layout::Packer;
use super::tree::{
    Direction, Expr, FunctionId, GROUPS, LoopForm, Op, Program, Spelling, Statement, Storage,
    VariableId,
};
use super::types::{Defined, FLOAT_ONE, Majorness, Number, Scalar, Shape, Type, Undefined};

/// Each program has a namespace and buffers of its own, and leaves one hash for each group.
pub fn case(programs: &[Program], majorness: Majorness) -> Defined<String> {
    let (mut text, mut calls, mut hashes, mut registers) =
        (String::new(), String::new(), String::new(), vec!['u']);
    for (index, program) in programs.iter().enumerate() {
        let ends = interpret::run(program)?;
        hashes.extend(ends.iter().map(|end| format!(" {}", end.hash)));
        text += &Printer::new(program).namespace(&ends, majorness, &mut registers)?;
        calls += &format!(
            "  hash = 0; seed{}::run(); Hashes[{} + group] = hash;\n",
            program.seed,
            index * GROUPS
        );
    }
    Ok(format!(
        "//@ groups {GROUPS}
//@ u0 =>{hashes}
RWStructuredBuffer<uint> Hashes : register(u0);
static uint group, hash;
#define SEE(x) hash = hash * {HASH_FACTOR} + (uint)x
#define SEE_WIDE(x) SEE(x) + (uint)(x >> 32) * 7
#define SEE_FLOAT(x) SEE((int)((float)x * {FLOAT_ONE}))
{text}
[numthreads(1, 1, 1)]
void main(uint3 id : SV_GroupID) {{
  group = id.x;
{calls}}}
"
    ))
}

struct Printer<'a> {
    program: &'a Program,
    called: BTreeSet<FunctionId>,
    named: BTreeSet<VariableId>,
    declared: BTreeSet<VariableId>,
    /// The struct and the declaration of each method that has been written.
    methods: Vec<(Type, String)>,
    has_enum: bool,
}

fn indent(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

fn list(ty: &Type, value: &[Number]) -> String {
    let leaves: Vec<String> = ty
        .leaves()
        .into_iter()
        .zip(value)
        .map(|(scalar, &leaf)| scalar.show(leaf))
        .collect();
    format!("{{ {} }}", leaves.join(", "))
}

fn observe(place: &str, ty: &Type) -> String {
    let part = |(index, part): (usize, &Type)| match ty {
        Type::Struct(_) => observe(&format!("{place}.m{index}"), part),
        _ => observe(&format!("{place}[{index}]"), part),
    };
    match ty.as_numeric() {
        Some((Scalar::Int64 | Scalar::Uint64, Shape::Scalar)) => format!("SEE_WIDE({place}); "),
        Some((scalar, Shape::Scalar)) if scalar.is_float() => format!("SEE_FLOAT({place}); "),
        Some((_, Shape::Scalar)) => format!("SEE({place}); "),
        _ => ty.parts().iter().enumerate().map(part).collect(),
    }
}

/// `methods` has each method's struct and declaration.
fn record(ty: &Type, methods: &[(Type, String)]) -> String {
    let Type::Struct(record) = ty else {
        unreachable!("only structs are listed")
    };
    let members = record
        .members
        .iter()
        .enumerate()
        .map(|(index, (member, majorness))| {
            let keyword = majorness.map_or("", |order| {
                if order == Majorness::Row {
                    "row_major "
                } else {
                    "column_major "
                }
            });
            let width = record
                .widths
                .get(index)
                .map_or(String::new(), |width| format!(" : {width}"));
            format!("{keyword}{}{width}; ", member.declare(&format!("m{index}")))
        });
    let methods = methods
        .iter()
        .filter(|method| method.0 == *ty)
        .map(|method| format!("{}; ", method.1));
    format!(
        "struct {} {{ {}}};\n",
        record.name,
        members.chain(methods).collect::<String>()
    )
}

/// The enum, and a function that passes one of its values through a bit-field with no bit to spare.
fn enumeration(values: &[Number]) -> String {
    let is_signed = values.iter().any(|&value| value < 0);
    let bits =
        |&value: &Number| Number::BITS - value.max(!value).leading_zeros() + u32::from(is_signed);
    let width = values.iter().map(bits).max().expect("it has values");
    format!(
        "enum E {{ e0 = {}, e1, e2 = {} }};
struct Field {{ E value : {width}; }};
E through_field(E value) {{ Field field; field.value = value; return field.value; }}\n",
        values[0], values[2]
    )
}

impl Printer<'_> {
    fn new(program: &Program) -> Printer<'_> {
        let (called, named, declared, methods) = Default::default();
        Printer {
            program,
            called,
            named,
            declared,
            methods,
            has_enum: false,
        }
    }

    /// Leaves out what nothing names, and fails if the reducer has removed a declaration that is needed.
    fn namespace(
        mut self,
        ends: &[Machine],
        majorness: Majorness,
        registers: &mut Vec<char>,
    ) -> Defined<String> {
        let mut functions = format!("void run() {}\n", self.block(&self.program.body));
        while let Some(id) = self.called.pop_last() {
            functions.insert_str(0, &self.function(id));
        }
        // An initializer names only earlier globals.
        let (mut owners, mut globals) = (String::new(), String::new());
        while let Some(id) = self.named.pop_last() {
            let variable = &self.program.variables[id];
            if variable.storage == Storage::StaticMember {
                owners += &format!(
                    "struct Owner{id} {{ static {}; }};\n",
                    variable.ty.declare(&format!("v{id}"))
                );
            }
            if !self.declared.contains(&id) {
                globals.insert_str(0, &self.global(id, ends, majorness, registers)?);
            }
        }
        let structs = &self.program.structs;
        let mut types: String = structs
            .iter()
            .map(|ty| format!("struct {};\n", ty.declare("")))
            .collect();
        types.extend(structs.iter().map(|ty| record(ty, &self.methods)));
        types.extend(
            self.has_enum
                .then(|| enumeration(&self.program.enumerators)),
        );
        Ok(format!(
            "\nnamespace seed{} {{\n{types}{owners}{globals}{functions}}}\n",
            self.program.seed
        ))
    }

    fn name(&self, id: VariableId) -> String {
        match self.program.variables[id].storage {
            Storage::StaticMember => format!("Owner{id}::v{id}"),
            _ if self
                .program
                .functions
                .iter()
                .any(|function| function.spelling == Spelling::Method(id)) =>
            {
                "this".into()
            }
            _ => format!("v{id}"),
        }
    }

    fn global(
        &mut self,
        id: VariableId,
        ends: &[Machine],
        majorness: Majorness,
        registers: &mut Vec<char>,
    ) -> Defined<String> {
        let variable = &self.program.variables[id];
        let (ty, declaration) = (&variable.ty, variable.ty.declare(&self.name(id)));
        if let Some(initializer) = &variable.initializer {
            return Ok(format!(
                "static {declaration} = {};\n",
                self.converted(initializer)
            ));
        }
        let access = |writable| if writable { ('u', "RW") } else { ('t', "") };
        let ((class, prefix), head) = match variable.storage {
            Storage::Local | Storage::StaticMember => return Err(Undefined),
            Storage::GroupShared => return Ok(format!("groupshared {declaration};\n")),
            Storage::StaticConst => {
                return Ok(format!(
                    "static const {declaration} = {};\n",
                    list(ty, &variable.initial[0])
                ));
            }
            // A static without an initializer is zero.
            Storage::Static if variable.initial[0].iter().all(|&leaf| leaf == 0) => {
                return Ok(format!("static {declaration};\n"));
            }
            Storage::Static => {
                return Ok(format!(
                    "static {declaration} = {};\n",
                    list(ty, &variable.initial[0])
                ));
            }
            Storage::ConstantBuffer => (('b', ""), format!("cbuffer Constants{id}")),
            Storage::Structured { writable } => (
                access(writable),
                format!("StructuredBuffer<{}> v{id}", ty.declare("")),
            ),
            Storage::ByteAddress { writable } => {
                (access(writable), format!("ByteAddressBuffer v{id}"))
            }
        };
        let contents = |elements: &[_]| Packer::new(class == 'b', majorness).contents(ty, elements);
        let after = || {
            format!(
                " =>{}",
                contents(&ends.iter().map(|end| end.value_of(id)).collect::<Vec<_>>())
            )
        };
        let (after, members) = match class {
            'u' => (after(), String::new()),
            'b' => (String::new(), format!(" {{ {declaration}; }}")),
            _ => Default::default(),
        };
        let register = registers.iter().filter(|&&taken| taken == class).count();
        registers.push(class);
        let directive = format!(
            "//@ {class}{register} ={}{after}",
            contents(&variable.initial)
        );
        Ok(format!(
            "{directive}\n{prefix}{head} : register({class}{register}){members};\n"
        ))
    }

    fn declare(&mut self, id: VariableId) -> String {
        self.declared.insert(id);
        self.program.variables[id].ty.declare(&format!("v{id}"))
    }

    fn function(&mut self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        let mut parameters = Vec::new();
        for &(direction, parameter) in &function.parameters {
            let declaration = self.declare(parameter);
            match direction {
                _ if function.spelling == Spelling::Method(parameter) => {}
                _ if function.spelling == Spelling::Template(parameter) => {
                    parameters.push(format!("T v{parameter}"))
                }
                Direction::In => parameters.push(declaration),
                Direction::Out => parameters.push(format!("out {declaration}")),
                Direction::InOut => parameters.push(format!("inout {declaration}")),
            }
        }
        let head = |owner: &str| {
            let name = format!("{owner}f{id}({})", parameters.join(", "));
            function
                .result
                .as_ref()
                .map_or_else(|| format!("void {name}"), |result| result.ty.declare(&name))
        };
        let mut body = function.body.clone();
        body.extend(
            function
                .result
                .clone()
                .map(|result| Statement::Return(Some(result))),
        );
        let body = self.block(&body);
        match function.spelling {
            Spelling::Plain => format!("{} {body}\n", head("")),
            Spelling::Template(_) => format!("template<typename T> {} {body}\n", head("")),
            Spelling::Method(object) => {
                let owner = &self.program.variables[object].ty;
                self.methods.push((owner.clone(), head("")));
                format!("{} {body}\n", head(&format!("{}::", owner.declare(""))))
            }
            Spelling::Specialized => {
                let result = function
                    .result
                    .as_ref()
                    .map_or(String::new(), |it| format!(" ({})0", it.ty.declare("")));
                let [declared, primary, special] =
                    ["", &format!("C{id}<N, T>::"), &format!("C{id}<1, T>::")].map(head);
                format!(
                    "template<int N, typename T> struct C{id} {{ static {declared}; }};
template<typename T> struct C{id}<1, T> {{ static {declared}; }};
template<int N, typename T> {primary} {{ hash++; return{result}; }}
template<typename T> {special} {body}\n"
                )
            }
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> String {
        self.called.insert(id);
        let function = &self.program.functions[id];
        let mut callee = if function.spelling == Spelling::Specialized {
            format!("C{id}<1, int>::f{id}")
        } else {
            format!("f{id}")
        };
        let mut written = Vec::new();
        for (&(_, parameter), argument) in function.parameters.iter().zip(arguments) {
            if function.spelling == Spelling::Method(parameter) {
                callee = format!("{}.{callee}", self.expr(argument));
                continue;
            }
            // The type is deduced where the argument certainly has it.
            if function.spelling == Spelling::Template(parameter)
                && !matches!(argument.op, Op::Cast { is_implicit: false })
            {
                callee = format!("{callee}<{}>", argument.ty.declare(""));
            }
            written.push(self.converted(argument));
        }
        format!("{callee}({})", written.join(", "))
    }

    fn block(&mut self, block: &[Statement]) -> String {
        format!("{{\n{}}}", indent(&self.statements(block)))
    }

    fn statements(&mut self, block: &[Statement]) -> String {
        block
            .iter()
            .map(|statement| self.statement(statement) + "\n")
            .collect()
    }

    fn statement(&mut self, statement: &Statement) -> String {
        match statement {
            Statement::Declare(id, None) => format!("{};", self.declare(*id)),
            Statement::Declare(id, Some(value)) => {
                format!("{} = {};", self.declare(*id), self.converted(value))
            }
            Statement::Evaluate(expr) => match self.expr(expr) {
                text if matches!(expr.op, Op::Assign(_)) && text.starts_with('(') => {
                    format!("{};", &text[1..text.len() - 1])
                }
                text => text + ";",
            },
            Statement::Observe(place) => observe(&self.expr(place), &place.ty).trim_end().into(),
            Statement::If {
                hint,
                condition,
                arms: [then, otherwise],
            } => {
                let first = format!(
                    "{hint}if ({}) {}",
                    self.converted(condition),
                    self.block(then)
                );
                if otherwise.is_empty() {
                    first
                } else {
                    format!("{first} else {}", self.block(otherwise))
                }
            }
            Statement::Loop {
                hint,
                form,
                counter,
                bound,
                body,
            } => {
                let (declaration, bound, i) = (
                    self.declare(*counter),
                    self.expr(bound),
                    format!("v{counter}"),
                );
                let body = indent(&self.statements(body));
                match form {
                    LoopForm::For => {
                        format!("{hint}for ({declaration} = 0; {i} < {bound}; {i}++) {{\n{body}}}")
                    }
                    LoopForm::While => {
                        format!("{declaration} = ~0u;\n{hint}while (++{i} < {bound}) {{\n{body}}}")
                    }
                    LoopForm::DoWhile => format!(
                        "{declaration} = 0;\n{hint}do {{\n{body}}} while (++{i} < {bound});"
                    ),
                    LoopForm::Endless => {
                        format!(
                            "{hint}for ({declaration} = 0;; {i} += 1) {{\n  if ({i} >= {bound}) break;\n{body}}}"
                        )
                    }
                }
            }
            Statement::Switch { selector, cases } => {
                let mut text = format!("switch ({}) {{\n", self.expr(selector));
                for (index, (label, body)) in cases.iter().enumerate() {
                    text += &label.map_or("default: ".into(), |label| format!("case {label}: "));
                    if !body.is_empty() || index + 1 == cases.len() {
                        text += &(self.block(body) + "\n");
                    }
                }
                text + "}"
            }
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(None) => "return;".into(),
            Statement::Return(Some(value)) => format!("return {};", self.converted(value)),
        }
    }

    /// An expression where the language converts it to its type, so that neither a cast nor a literal need say so.
    fn converted(&mut self, expr: &Expr) -> String {
        match expr.op {
            Op::Cast { is_implicit: true } => self.expr(&expr.operands[0]),
            Op::Literal(number) if expr.ty.scalar() != Scalar::Bool => {
                expr.ty.scalar().show(number)
            }
            _ => self.expr(expr),
        }
    }

    /// The right operand. A bare literal takes the type of the left one.
    fn beside(&mut self, left: &Expr, right: &Expr) -> String {
        let is_bare = matches!(right.op, Op::Literal(_)) && left.ty.scalar() == right.ty.scalar();
        if is_bare {
            self.converted(right)
        } else {
            self.expr(right)
        }
    }

    fn all(&mut self, operands: &[Expr], each: fn(&mut Self, &Expr) -> String) -> String {
        operands
            .iter()
            .map(|operand| each(self, operand))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The buffer and the address, if `expr` is the element of a byte-address buffer.
    fn byte_address(&mut self, expr: &Expr) -> Option<(VariableId, String)> {
        let Op::Variable(id) = expr.op else {
            return None;
        };
        self.named.insert(id);
        let is_raw = matches!(
            self.program.variables[id].storage,
            Storage::ByteAddress { .. }
        );
        is_raw.then(|| (id, format!("group * sizeof({})", expr.ty.declare(""))))
    }

    /// The text binds as tightly as a name.
    fn expr(&mut self, expr: &Expr) -> String {
        let (ty, operands) = (expr.ty.declare(""), &expr.operands[..]);
        let is_word = |name: &str| name.starts_with(char::is_alphabetic);
        match (expr.op, operands) {
            (Op::Literal(number), _) => format!("{ty}({})", expr.ty.scalar().show(number)),
            (Op::Variable(id), _) => {
                match (self.byte_address(expr), self.program.variables[id].storage) {
                    (Some((_, address)), _) => format!("v{id}.Load<{ty}>({address})"),
                    (_, Storage::Structured { .. }) => format!("v{id}[group]"),
                    _ => self.name(id),
                }
            }
            (
                Op::Enumerator {
                    choices: [first, second],
                    through_field,
                },
                [test],
            ) => {
                self.has_enum = true;
                let function = if through_field { "through_field" } else { "" };
                format!(
                    "(({ty}){function}({} ? e{first} : e{second}))",
                    self.expr(test)
                )
            }
            (Op::Member(index), [whole]) => format!("{}.m{index}", self.expr(whole)),
            (Op::Index, [whole, index]) => {
                format!("{}[{}]", self.expr(whole), self.converted(index))
            }
            (Op::Swizzle(lanes), [whole]) => {
                let letters = lanes[..expr.ty.count()]
                    .iter()
                    .map(|&lane| match whole.ty.shape() {
                        Shape::Matrix(_, columns) if lanes[0] % 2 == 0 => {
                            format!("_m{}{}", lane / columns, lane % columns)
                        }
                        Shape::Matrix(_, columns) => {
                            format!("_{}{}", lane / columns + 1, lane % columns + 1)
                        }
                        _ => ["x", "y", "z", "w"][lane].into(),
                    });
                format!("{}.{}", self.expr(whole), letters.collect::<String>())
            }
            (Op::Binary(name), [left, right]) if is_word(name) => {
                format!("{name}({}, {})", self.expr(left), self.beside(left, right))
            }
            (Op::Unary(name) | Op::Product(name), _) if is_word(name) => {
                format!("{name}({})", self.all(operands, Self::expr))
            }
            (Op::Unary(operator), [operand]) => format!("({operator}{})", self.expr(operand)),
            (Op::Binary(operator), [left, right]) => {
                format!(
                    "({} {operator} {})",
                    self.expr(left),
                    self.beside(left, right)
                )
            }
            (Op::Assign(None), [place, value]) => match self.byte_address(place) {
                Some((id, address)) => {
                    format!("v{id}.Store<{ty}>({address}, {})", self.expr(value))
                }
                None => format!("({} = {})", self.expr(place), self.converted(value)),
            },
            (Op::Assign(Some(operator)), [place, value]) => {
                format!(
                    "({} {operator}= {})",
                    self.expr(place),
                    self.beside(place, value)
                )
            }
            (
                Op::Step {
                    operator,
                    is_prefix: true,
                },
                [place],
            ) => format!("({operator}{operator}{})", self.expr(place)),
            (Op::Step { operator, .. }, [place]) => {
                format!("({}{operator}{operator})", self.expr(place))
            }
            (Op::ShortCircuit { stops_at }, [left, right]) => {
                format!(
                    "({} {} {})",
                    self.expr(left),
                    if stops_at { "||" } else { "&&" },
                    self.expr(right)
                )
            }
            (Op::Conditional, [test, a, b]) => format!(
                "({} ? {} : {})",
                self.expr(test),
                self.expr(a),
                self.expr(b)
            ),
            (Op::Comma, _) => format!("({})", self.all(operands, Self::expr)),
            (Op::Select, _) => format!("select({})", self.all(operands, Self::expr)),
            (Op::Cast { .. }, [operand]) => format!("(({ty}){})", self.expr(operand)),
            (Op::Construct { is_list: true }, _) => {
                format!("{{ {} }}", self.all(operands, Self::expr))
            }
            (Op::Construct { .. }, _) => format!("{ty}({})", self.all(operands, Self::expr)),
            (Op::Call(id), _) => self.call(id, operands),
            (op, _) => unreachable!("{op:?} has other operands"),
        }
    }
}
