//! The templates that have been declared, and the instances that have been made of them.
//!
//! A template is kept as syntax. `sema::templates` checks that syntax again for each instance, and
//! the tables here make sure that one list of arguments gives one instance.

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtin_templates::BuiltinTemplate;
use super::qualified_type::QualifiedType;
use super::scopes::{DefinitionPoint, Entity, ScopeId};
use super::specializations::Specializations;
use super::terms::SignatureTerms;
use super::tree::{FunctionId, GlobalId};
use crate::base::{Arena, Id, Span, Symbol};
use crate::syntax::ast::{self, Ident, TemplateArg, TemplateParam};
use crate::types::Ty;

pub type TemplateId = Id<Template<'static>>;
pub type InstantiationId = Id<Instantiation>;

/// A template with all its arguments, which together identify an instance.
pub type InstanceKey<'a> = (TemplateId, &'a [TemplateArgument]);

/// The checked argument of a template parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(QualifiedType),
    /// An integer, a `bool` or an enumerator.
    Value(i64),
    Template(TemplateName),
}

impl TemplateArgument {
    /// Drops `row_major`, `column_major`, `snorm` and `unorm`, which have no say in the choice of a
    /// specialization.
    pub fn without_layout_keywords(self) -> TemplateArgument {
        match self {
            TemplateArgument::Type(qualified) => TemplateArgument::Type(QualifiedType {
                majorness: None,
                norm: None,
                ..qualified
            }),
            TemplateArgument::Value(_) | TemplateArgument::Template(_) => self,
        }
    }
}

/// A template without arguments, as a template template parameter takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TemplateName {
    Declared(TemplateId),
    Builtin(BuiltinTemplate),
}

/// A template of a function, a struct, an alias or a variable.
#[derive(Clone)]
pub struct Template<'a> {
    pub name: Ident,
    /// The declaration that has the default arguments, or else the first declaration.
    pub declared: TemplatePattern<'a>,
    /// The declaration that has the body, once there is one.
    pub defined: Option<TemplatePattern<'a>>,
    /// The explicit and partial specializations of a struct or a variable.
    pub specializations: Specializations<'a>,
    /// The signature of a function template, once deduction has needed it.
    pub signature: Option<SignatureTerms<'a>>,
}

/// One `template <params> declaration` as it is written, from which instances are made.
#[derive(Clone, Copy)]
pub struct TemplatePattern<'a> {
    pub params: &'a [TemplateParam<'a>],
    pub templated: TemplatedDecl<'a>,
    /// The scope round the declaration.
    pub scope: ScopeId,
    /// Decides which names of that scope the declaration can see.
    pub definition_point: DefinitionPoint,
}

/// The declaration that follows `template <…>`.
#[derive(Clone, Copy)]
pub enum TemplatedDecl<'a> {
    /// A function with its attributes.
    Function(&'a ast::Function<'a>, &'a [ast::Attribute<'a>]),
    Struct(&'a ast::Struct<'a>),
    /// The aliased type with its array dimensions.
    Alias(&'a ast::Type<'a>, &'a [ast::Dimension<'a>]),
    Variable(&'a ast::Type<'a>, &'a ast::Declarator<'a>),
}

impl<'a> TemplatedDecl<'a> {
    /// Whether the declaration is a definition, and not a prototype or a forward declaration.
    pub fn has_body(self) -> bool {
        match self {
            TemplatedDecl::Function(function, _) => function.body.is_some(),
            TemplatedDecl::Struct(record) => record.members.is_some(),
            TemplatedDecl::Alias(..) | TemplatedDecl::Variable(..) => true,
        }
    }

    /// Returns the declared name with its qualifiers. An alias does not keep its name here.
    pub fn name(self) -> Option<&'a ast::Path<'a>> {
        match self {
            TemplatedDecl::Function(function, _) => Some(&function.name),
            TemplatedDecl::Struct(record) => record.name.as_ref(),
            TemplatedDecl::Variable(_, declarator) => declarator.name,
            TemplatedDecl::Alias(..) => None,
        }
    }

    /// Returns the arguments after the name, if this specializes a struct or a variable.
    pub fn specialization_args(self) -> Option<&'a [TemplateArg<'a>]> {
        match self {
            TemplatedDecl::Function(..) => None,
            _ => self.name()?.args(),
        }
    }
}

/// One use of a template that makes an instance. Diagnostics show the chain of these.
#[derive(Clone, Copy)]
pub struct Instantiation {
    /// Where the template is used.
    pub span: Span,
    /// The instantiation that was in progress at that use.
    pub parent: Option<InstantiationId>,
    /// The length of the chain, with this instantiation.
    pub depth: u32,
}

/// A function that has been called, and whose body has not been checked yet.
#[derive(Clone, Copy)]
pub struct QueuedBody {
    pub function: FunctionId,
    /// The first call.
    pub instantiation: InstantiationId,
    /// The first global that is declared after that call.
    pub next_global: GlobalId,
}

/// The parameters of one `template <…>` with their arguments.
pub type BoundHeader<'a> = (&'a [TemplateParam<'a>], &'a [TemplateArgument]);

/// The surroundings of a declaration that follows `template <…>`.
#[derive(Clone, Copy)]
pub struct TemplateSite<'a> {
    /// The scope in which the first `template` is written.
    pub scope: ScopeId,
    pub definition_point: DefinitionPoint,
    /// The earlier `template <…>` headers of an out-of-line definition, bound for one instance.
    pub headers: &'a [BoundHeader<'a>],
    /// Whether the declaration follows `template <>`, and so replaces a member template of one
    /// instance.
    pub is_specialization: bool,
    /// The attributes before the first `template`.
    pub attributes: &'a [ast::Attribute<'a>],
}

/// A member of a struct template that is defined outside the struct, as in
/// `template <class T> T Box<T>::get() { … }`.
#[derive(Clone, Copy)]
pub struct OutOfLineDefinition<'a> {
    pub site: TemplateSite<'a>,
    pub pattern: TemplatePattern<'a>,
    /// What follows the header of the struct's parameters.
    pub declaration: &'a ast::Decl<'a>,
}

/// The out-of-line definitions of one primary template or partial specialization, and the instances
/// that they apply to. Either list may grow after the other.
#[derive(Clone, Default)]
pub struct OutOfLineMembers<'a> {
    pub definitions: Vec<OutOfLineDefinition<'a>>,
    /// For each instance, the arguments of the template's or the specialization's own parameters.
    pub instances: Vec<&'a [TemplateArgument]>,
}

/// All the templates of a translation unit, and their instances.
#[derive(Clone, Default)]
pub struct Templates<'a> {
    declared: Arena<Template<'a>, Template<'static>>,

    /// The instances of struct and alias templates. This table and the next also have each list of
    /// arguments as it was written, before the defaults were filled in.
    pub type_instances: FxHashMap<InstanceKey<'a>, QualifiedType>,
    pub variable_instances: FxHashMap<InstanceKey<'a>, Entity<'a>>,
    pub function_instances: FxHashMap<InstanceKey<'a>, FunctionId>,
    /// The inverse of `function_instances`, without the functions that have been specialized.
    pub function_instance_keys: FxHashMap<FunctionId, InstanceKey<'a>>,
    /// The explicit specializations of functions, by their arguments without layout keywords.
    pub function_specializations: FxHashMap<InstanceKey<'a>, FunctionId>,

    /// The key is a struct template, and the index of the partial specialization if the members
    /// belong to one.
    pub out_of_line_members: FxHashMap<(TemplateId, Option<usize>), OutOfLineMembers<'a>>,
    /// The methods of instances that `template <>` has defined. A later general definition leaves
    /// them alone.
    pub specialized_methods: FxHashSet<FunctionId>,
    /// The same for static data members, each by its struct's scope and its name.
    pub specialized_statics: FxHashSet<(ScopeId, Symbol)>,

    /// The called functions whose bodies are still to be checked, at the end of the file.
    pub queued_bodies: Vec<QueuedBody>,
    /// All the functions that have ever been in `queued_bodies`.
    pub queued_functions: FxHashSet<FunctionId>,
    /// The type that `__decltype` gives for the functions with each result and parameters.
    pub function_types: FxHashMap<(Ty, Vec<Ty>), Ty>,
    pub instantiations: Arena<Instantiation>,
}

impl<'a> Templates<'a> {
    /// How many templates and instances there are.
    pub fn entry_count(&self) -> usize {
        self.declared.len()
            + self.type_instances.len()
            + self.variable_instances.len()
            + self.function_instances.len()
            + self.instantiations.len()
    }

    /// Returns every template that has been declared.
    pub fn ids(&self) -> impl Iterator<Item = TemplateId> {
        self.declared.ids()
    }

    /// Adds a newly declared template.
    pub fn push(&mut self, template: Template<'a>) -> TemplateId {
        self.declared.push(template)
    }
}

impl<'a> std::ops::Index<TemplateId> for Templates<'a> {
    type Output = Template<'a>;

    fn index(&self, id: TemplateId) -> &Template<'a> {
        &self.declared[id]
    }
}

impl<'a> std::ops::IndexMut<TemplateId> for Templates<'a> {
    fn index_mut(&mut self, id: TemplateId) -> &mut Template<'a> {
        &mut self.declared[id]
    }
}
