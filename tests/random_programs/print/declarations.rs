//! Prints the structs, the enum, the globals and the functions of a random program as HLSL.

use std::collections::BTreeMap;

use super::Printer;
use crate::random_programs::layout::{Packing, buffer_contents};
use crate::random_programs::scalar::{Defined, Number, Undefined};
use crate::random_programs::tree::{
    Direction, FunctionId, FunctionSyntax, Statement, Storage, VariableId,
};
use crate::random_programs::types::{Majorness, Type};

/// What the buffers of all the programs in one shader share.
pub struct Bindings {
    /// The majorness that `-Zpr` or `-Zpc` sets.
    default_majorness: Majorness,
    /// The number of registers in use, under the letter of each register class.
    register_counts: BTreeMap<char, usize>,
}

impl Bindings {
    pub fn new(default_majorness: Majorness) -> Bindings {
        Bindings {
            default_majorness,
            // `u0` holds the hashes.
            register_counts: BTreeMap::from([('u', 1)]),
        }
    }

    /// Takes the next free register of a class, and returns its name, such as `t3`.
    fn allocate_register(&mut self, class: char) -> String {
        let count = self.register_counts.entry(class).or_default();
        let register = format!("{class}{count}");
        *count += 1;
        register
    }
}

impl Printer<'_> {
    /// Prints a struct with its members and the prototypes of the methods printed so far.
    pub(super) fn struct_definition(&self, ty: &Type) -> String {
        let Type::Struct(record) = ty else {
            unreachable!("only structs have definitions");
        };

        let mut contents = String::new();
        for (index, member) in record.members.iter().enumerate() {
            contents += match member.majorness {
                Some(Majorness::Row) => "row_major ",
                Some(Majorness::Column) => "column_major ",
                None => "",
            };
            contents += &member.ty.declare(&format!("m{index}"));
            if let Some(width) = member.bit_width {
                contents += &format!(" : {width}");
            }
            contents += "; ";
        }
        for (owner, prototype) in &self.methods {
            if owner == ty {
                contents += &format!("{prototype}; ");
            }
        }
        format!("struct {} {{ {contents}}};\n", record.name)
    }

    /// Prints the definition of a global. Fails if the variable is a local, which means that the
    /// reducer has removed its declaration.
    pub(super) fn global(&mut self, id: VariableId, bindings: &mut Bindings) -> Defined<String> {
        let variable = &self.program.variables[id];
        let declaration = variable.ty.declare(&self.variable_name(id));
        if let Some(initializer) = &variable.initializer {
            let value = self.converted_expr(initializer);
            return Ok(format!("static {declaration} = {value};\n"));
        }

        let initial_list = || initializer_list(&variable.ty, &variable.initial_values[0]);
        Ok(match variable.storage {
            Storage::Local | Storage::StaticMember => return Err(Undefined),
            Storage::GroupShared => format!("groupshared {declaration};\n"),
            Storage::StaticConst => format!("static const {declaration} = {};\n", initial_list()),
            // A static without an initializer is zero.
            Storage::Static if variable.initial_values[0].iter().all(|&leaf| leaf == 0) => {
                format!("static {declaration};\n")
            }
            Storage::Static => format!("static {declaration} = {};\n", initial_list()),
            Storage::ConstantBuffer => self.constant_buffer(id, bindings),
            Storage::Structured { writable } => {
                let resource_type = format!("StructuredBuffer<{}>", variable.ty.name());
                self.buffer(id, &resource_type, writable, bindings)
            }
            Storage::ByteAddress { writable } => {
                self.buffer(id, "ByteAddressBuffer", writable, bindings)
            }
        })
    }

    /// Prints a `cbuffer` that holds one variable, after the directive that gives its contents.
    fn constant_buffer(&self, id: VariableId, bindings: &mut Bindings) -> String {
        let variable = &self.program.variables[id];
        let register = bindings.allocate_register('b');
        let member = variable.ty.declare(&format!("v{id}"));
        let contents = buffer_contents(
            &variable.ty,
            &variable.initial_values,
            Packing::ConstantBuffer,
            bindings.default_majorness,
        );
        format!(
            "//@ {register} ={contents}\n\
             cbuffer {} : register({register}) {{ {member}; }};\n",
            self.buffer_name(id)
        )
    }

    /// Prints a structured or byte-address buffer, after the directive that gives its contents.
    /// For a writable buffer, the directive also gives the contents that are expected at the end.
    fn buffer(
        &self,
        id: VariableId,
        resource_type: &str,
        is_writable: bool,
        bindings: &mut Bindings,
    ) -> String {
        let variable = &self.program.variables[id];
        let register = bindings.allocate_register(if is_writable { 'u' } else { 't' });
        let contents = |elements| {
            let majorness = bindings.default_majorness;
            buffer_contents(&variable.ty, elements, Packing::StructuredBuffer, majorness)
        };

        let directive = format!("//@ {register} ={}", contents(&variable.initial_values));
        let name = self.buffer_name(id);
        let declaration = format!("{resource_type} {name} : register({register});");
        if !is_writable {
            return format!("{directive}\n{declaration}\n");
        }

        let mut final_elements = Vec::new();
        for state in self.final_states {
            final_elements.push(state.buffer_element(id));
        }
        let expected = contents(&final_elements);
        format!("{directive} =>{expected}\nRW{declaration}\n")
    }

    /// Prints the type and the name of a local or a parameter.
    pub(super) fn declare_local(&mut self, id: VariableId) -> String {
        self.declared_locals.insert(id);
        self.program.variables[id].ty.declare(&format!("v{id}"))
    }

    /// Prints the definition of a function.
    pub(super) fn function(&mut self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        let parameters = self.parameter_list(id);
        let prototype = |qualifier: &str| {
            let declarator = format!("{qualifier}f{id}({parameters})");
            match &function.result {
                Some(result) => result.ty.declare(&declarator),
                None => format!("void {declarator}"),
            }
        };

        let mut statements = function.body.clone();
        if function.result.is_some() {
            statements.push(Statement::Return(function.result.clone()));
        }
        let body = self.block(&statements);

        let unqualified = prototype("");
        let zero = match &function.result {
            Some(result) => format!(" ({})0", result.ty.name()),
            None => String::new(),
        };
        match function.syntax {
            FunctionSyntax::Plain => format!("{unqualified} {body}\n"),
            // A second overload changes the hash, and substitution must rule it out.
            FunctionSyntax::Template(_) => format!(
                "template<bool B> struct If{id} {{}};\n\
                 template<> struct If{id}<true> {{ using type = int; }};\n\
                 template<typename T, typename If{id}<(sizeof(T) > 0)>::type = 0>\n\
                 {unqualified} {body}\n\
                 template<typename T, typename If{id}<sizeof(T) == 0>::type = 0>\n\
                 {unqualified} {{ hash++; return{zero}; }}\n"
            ),
            FunctionSyntax::Method(object) => {
                let owner = &self.program.variables[object].ty;
                self.methods.push((owner.clone(), unqualified));
                format!("{} {body}\n", prototype(&format!("{}::", owner.name())))
            }
            // The primary template's member changes the hash, which shows if it is wrongly chosen.
            FunctionSyntax::Specialized => {
                let primary = prototype(&format!("C{id}<N, T>::"));
                let specialized = prototype(&format!("C{id}<1, T>::"));
                format!(
                    "template<int N, typename T> struct C{id} {{ static {unqualified}; }};\n\
                     template<typename T> struct C{id}<1, T> {{ static {unqualified}; }};\n\
                     template<int N, typename T> {primary} {{ hash++; return{zero}; }}\n\
                     template<typename T> {specialized} {body}\n"
                )
            }
        }
    }

    /// Prints a function's parameters, without the one that is a method's `this`.
    fn parameter_list(&mut self, id: FunctionId) -> String {
        let function = &self.program.functions[id];
        let mut parameters = Vec::new();
        for &(direction, parameter) in &function.parameters {
            let declaration = self.declare_local(parameter);
            if function.syntax == FunctionSyntax::Method(parameter) {
                continue;
            }
            if function.syntax == FunctionSyntax::Template(parameter) {
                parameters.push(format!("T v{parameter}"));
                continue;
            }
            parameters.push(match direction {
                Direction::In => declaration,
                Direction::Out => format!("out {declaration}"),
                Direction::InOut => format!("inout {declaration}"),
            });
        }
        parameters.join(", ")
    }
}

/// Prints the enum, and a function that passes an enumerator through a bit-field that is just wide
/// enough for all of them.
pub(super) fn enum_definition(values: [Number; 3]) -> String {
    let sign_bits = u32::from(values.iter().any(|&value| value < 0));
    let mut width = 0;
    for value in values {
        // In two's complement, a negative value needs as many bits as `!value` does.
        let magnitude = if value < 0 { !value } else { value };
        width = width.max(Number::BITS - magnitude.leading_zeros() + sign_bits);
    }

    let [first, _, last] = values;
    format!(
        "enum E {{ e0 = {first}, e1, e2 = {last} }};\n\
         struct Field {{ E value : {width}; }};\n\
         E through_field(E value) {{ Field field; field.value = value; return field.value; }}\n"
    )
}

/// Prints a value as a flat list in braces.
fn initializer_list(ty: &Type, value: &[Number]) -> String {
    let mut leaves = Vec::new();
    for (scalar, &number) in ty.leaves().into_iter().zip(value) {
        leaves.push(scalar.format(number));
    }
    format!("{{ {} }}", leaves.join(", "))
}
